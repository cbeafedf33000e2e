import * as z from 'zod';
import { Errands } from '../browser/errands';
import { evaluate } from '../browser/evaluate/evaluate';
import { admitScript } from '../browser/secrets/agentScripts';
import { targetOfRef } from '../browser/target';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { defineTabCommand } from './command';
import { pageOutput } from './outputs/contentOutputs';
import { continuedReply, pagedReply, paging } from './replies/pageReply';
import { NO_RESULT, scriptError } from './replies/scriptError';
import { takeEvents } from './replies/tabEvents';

const MAX_CODE_LENGTH = 1_000_000;

export const browserEvaluate = defineTabCommand({
  name: 'browser_evaluate',
  title: 'Run JavaScript in the page',
  description: 'Run JavaScript in the page: an expression, function or statements; await works. ref binds `element`.',
  effect: 'consequential',
  limitsItsScripts: true,
  core: true,
  input: {
    expression: z.string().trim().min(1).max(MAX_CODE_LENGTH).optional(),
    ref: z.string().optional(),
    timeoutMs: z.int().min(1).optional(),
    ...paging,
  },
  output: () => ({ ...pageOutput(), result: z.string().optional(), value: z.unknown().optional() }),
  scope: () => 'evaluate',
  async run({ turn, host, options }, { expression, ref, timeoutMs = options.scriptTimeoutMs, maxChars, cursor }) {
    const { tab } = turn;
    const framing = { maxChars, isSamePlace: true, field: 'result' };
    if (cursor !== undefined) return continuedReply(tab, cursor, framing);
    if (expression === undefined) throw new TillerError('invalid_input', 'Give an expression, such as document.title.');

    const target = ref === undefined ? undefined : targetOfRef(tab, ref);
    const script = { code: expression, target, timeoutMs: Math.min(timeoutMs, options.callTimeoutMs) };
    await admitScript(turn);
    await turn.guard?.allow({
      hosts: tab.sites.around(target?.document.frameId),
      consequence: 'script',
      step: 'Run a script, which can do anything that the page can',
      values: [{ name: 'Script', value: expression }],
    });
    recordOf(tab.session).noteUnrecorded('browser_evaluate');
    const evaluation = await evaluate(turn, await Errands.load(host), script);
    if (evaluation.outcome === 'threw') throw scriptError('The script threw', evaluation.message);
    const events = await takeEvents(turn);
    if (evaluation.outcome !== 'returned') {
      return pagedReply(tab, '', { ...framing, events, remarks: [NO_RESULT[evaluation.outcome]] });
    }
    const { text, isJson } = evaluation.value;
    const value: unknown = isJson ? JSON.parse(text) : undefined;
    return pagedReply(tab, text, { ...framing, events, data: { value } });
  },
});
