import * as z from 'zod';
import { toFunctionBody } from '../browser/evaluate/toFunctionBody';
import { admitScript } from '../browser/secrets/agentScripts';
import type { Tab } from '../browser/tab';
import type { Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { browserCapture } from './browserCapture';
import { browserSnapshot } from './browserSnapshot';
import { defineCommand, tabAddress, type Reply } from './command';
import type { Snippet } from './execute/snippetProcess';
import { pageOutput } from './outputs/contentOutputs';
import { continuedReply, pagedReply, paging } from './replies/pageReply';
import { scriptError } from './replies/scriptError';

const MAX_CODE_LENGTH = 1_000_000;
const DEFAULT_TIMEOUT_MS = 30_000;
const HELPERS = { snapshot: browserSnapshot, screenshot: browserCapture };

export const browserExecute = defineCommand({
  name: 'browser_execute',
  title: 'Run Playwright code',
  description:
    'Run Playwright code. In scope: page, context, state (lasts between calls), pages(), newPage(), snapshot(), screenshot(). Returns logs and the last value.',
  effect: 'consequential',
  core: true,
  needsOption: 'allowExecute',
  input: {
    code: z.string().trim().min(1).max(MAX_CODE_LENGTH).optional(),
    timeoutMs: z.int().min(1).optional(),
    ...paging,
    ...tabAddress,
  },
  output: () => ({ ...pageOutput(), result: z.string().optional() }),
  scope: () => 'execute',
  async run(call, { code, timeoutMs = DEFAULT_TIMEOUT_MS, maxChars, cursor, ...address }) {
    const framing = { maxChars, isSamePlace: true, field: 'result' };
    if (cursor !== undefined) {
      return call.onTab(address, ({ tab }) => Promise.resolve(continuedReply(tab, cursor, framing)));
    }
    if (code === undefined) throw new TillerError('invalid_input', 'Give code, such as await page.title().');
    const [body, { SnippetProcess }] = await Promise.all([
      toFunctionBody(code, ''),
      import('./execute/snippetProcess'),
    ]);
    // The snippet runs outside the turn, since it may close the tab, and its helpers take turns of their own.
    const tab = await call.onTab(address, (turn) => admit(turn, code));
    const { session, targetId } = tab;

    let image: Reply['image'];
    const help: Snippet['help'] = async ({ helper, targetId: chosen, input }) => {
      const subject = session.tabs.find((each) => each.targetId === chosen);
      if (!subject) throw new TillerError('tab_gone', 'That page has closed.');
      const reply = await HELPERS[helper].prepare({ ...input, session: session.id, tab: subject.id })(call);
      image = reply.image ?? image;
      return reply.text;
    };
    const snippet = {
      body,
      targetId,
      timeoutMs: Math.min(timeoutMs, call.options.callTimeoutMs),
      help,
      signal: call.signal,
      actionTimeoutMs: call.options.waitTimeoutMs,
    };
    const release = session.hold();
    const { text, isFailure } = await SnippetProcess.of(call, session, call.caller).run(snippet).finally(release);
    if (isFailure) throw scriptError('The snippet threw', text);
    return { ...pagedReply(tab, text, { ...framing, remarks: text ? [] : ['Done.'] }), image };
  },
});

async function admit(turn: Turn, code: string): Promise<Tab> {
  const { tab } = turn;
  await admitScript(turn);
  await turn.guard?.allow({
    hosts: tab.sites.around(undefined),
    consequence: 'script',
    step: 'Run Playwright code, which can do anything that you can on this machine',
    values: [{ name: 'Code', value: code }],
  });
  recordOf(tab.session).noteUnrecorded('browser_execute');
  return tab;
}
