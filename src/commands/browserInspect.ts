import * as z from 'zod';
import { CONSOLE_LEVELS } from '../browser/consoleLog';
import { Errands } from '../browser/errands';
import { TillerError } from '../protocol/errors';
import { defineTabCommand, type Reply } from './command';
import { replyWithoutPasswords } from './control/withoutTyping';
import { consoleReply, messageReply } from './inspect/consoleReply';
import { downloadsReply } from './inspect/downloadsReply';
import { networkReply } from './inspect/networkReply';
import { requestReply } from './inspect/requestReply';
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
};

export const browserInspect = defineTabCommand({
  name: 'browser_inspect',
  title: 'Console, network and downloads',
  description: "The tab's logs, kept across navigations. id: one message or request in full. after: only newer ids.",
  effect: 'read',
  core: true,
  // The logs matter most when another call is stuck.
  passesQueue: true,
  input: {
    kind: z.enum(['console', 'network', 'request', 'downloads']),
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
    ...paging,
  },
  output: logOutput,
  async run({ turn, host }, input) {
    const { tab } = turn;
    const { kind, id, maxChars, cursor } = input;
    if (cursor !== undefined) return continuedReply(tab, cursor, { maxChars });
    refuseUnused(input, `kind ${kind}`, INPUTS_OF_KIND[kind], Object.values(INPUTS_OF_KIND).flat());
    const read = async (): Promise<Reply> => {
      if (kind === 'downloads') return downloadsReply(tab, input);
      if (kind === 'console') {
        return id === undefined ? consoleReply(tab, input) : messageReply(turn, await Errands.load(host), id, maxChars);
      }
      if (id !== undefined) return requestReply(turn, id, maxChars);
      if (kind === 'network') return networkReply(tab, input);
      throw new TillerError('invalid_input', 'kind request needs an id. Take one from kind network.');
    };
    return replyWithoutPasswords(tab.session, await read());
  },
});
