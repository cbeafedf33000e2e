import * as z from 'zod';
import { CONSOLE_LEVELS } from '../browser/consoleLog';
import { Errands } from '../browser/errands';
import type { Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { defineCommand, tabAddress, type Reply } from './command';
import { replyWithoutPasswords } from './control/withoutTyping';
import { consoleReply, messageReply } from './inspect/consoleReply';
import { downloadsReply } from './inspect/downloadsReply';
import { networkReply } from './inspect/networkReply';
import { requestReply } from './inspect/requestReply';
import { elementOutput } from './outputs/elementOutputs';
import { logOutput } from './outputs/stateOutputs';
import { refuseUnused } from './refuseUnused';
import { continuedReply, paging } from './replies/pageReply';

const MAX_FILTER_LENGTH = 1000;
const filter = z.string().max(MAX_FILTER_LENGTH);

const INPUTS_OF_KIND = {
  console: ['id', 'after', 'find', 'level'],
  network: ['id', 'after', 'find', 'method', 'status', 'type'],
  request: ['id'],
  downloads: ['after', 'find'],
  source: ['ref', 'text'],
  styles: ['ref', 'text', 'find'],
  layout: ['ref', 'text'],
};

export const browserInspect = defineCommand({
  name: 'browser_inspect',
  title: 'Logs, source, styles and layout',
  description:
    "The tab's logs (id: one in full; after: only newer ids). For a ref or text: source (component, handlers) and " +
    'styles (find: a property), at file:line. layout: what overflows or is covered, and the rule behind it.',
  effect: 'read',
  core: true,
  input: {
    kind: z.enum(['console', 'network', 'request', 'downloads', 'source', 'styles', 'layout']),
    id: z.int().optional(),
    after: z.int().min(0).optional(),
    find: filter.optional(),
    level: z.enum(CONSOLE_LEVELS).optional(),
    method: filter.optional(),
    status: z
      .preprocess((given) => (typeof given === 'number' ? String(given) : given), filter)
      .optional()
      .describe('404, 5xx or failed'),
    type: filter.optional().describe('fetch, document…'),
    ref: z.string().optional(),
    text: filter.optional(),
    ...paging,
    ...tabAddress,
  },
  output: () => ({ ...logOutput(), ...elementOutput() }),
  run(call, input) {
    const { kind, id, maxChars, cursor } = input;
    const isOfElements = kind === 'source' || kind === 'styles' || kind === 'layout';
    const read = async (turn: Turn): Promise<Reply> => {
      const { tab } = turn;
      if (isOfElements) {
        const { elementReply } = await import('./inspect/element/elementReply');
        return elementReply({ ...call, turn }, { ...input, kind });
      }
      if (kind === 'downloads') return downloadsReply(tab, input);
      if (kind === 'console') {
        return id === undefined
          ? consoleReply(tab, input)
          : messageReply(turn, await Errands.load(call.host), id, maxChars);
      }
      if (id !== undefined) return requestReply(turn, id, maxChars);
      if (kind === 'network') return networkReply(tab, input);
      throw new TillerError('invalid_input', 'kind request needs an id. Take one from kind network.');
    };
    const inspect = async (turn: Turn): Promise<Reply> => {
      if (cursor !== undefined) return continuedReply(turn.tab, cursor, { maxChars });
      refuseUnused(input, `kind ${kind}`, INPUTS_OF_KIND[kind], Object.values(INPUTS_OF_KIND).flat());
      return replyWithoutPasswords(turn.tab.session, await read(turn));
    };
    // The logs matter most when another call is stuck.
    return call.onTab(input, inspect, !isOfElements);
  },
});
