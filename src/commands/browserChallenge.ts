import * as z from 'zod';
import { glance } from '../browser/challenge/awaitOutcome';
import { surveyTab } from '../browser/challenge/surveyTab';
import type { Tab } from '../browser/tab';
import { DialogOpen, tabWithDialog, type Turn } from '../browser/turn';
import { CHALLENGE_NAMES } from '../protocol/challenge';
import { TillerError } from '../protocol/errors';
import { describeChallenge } from './challenge/meetChallenge';
import { tabToAwait } from './challenge/tabToAwait';
import { askPerson, notifyPerson } from './challenge/tellPerson';
import { waitReply } from './challenge/waitReply';
import { defineCommand, tabAddress, type Call, type Reply } from './command';
import { arrivalOutput } from './outputs/contentOutputs';
import { refuseUnused } from './refuseUnused';

const MAX_REASON_LENGTH = 300;
const ANSWER_LIMIT_MS = 5000;
const INPUTS_OF_ACTION = { inspect: [], handoff: ['reason'], wait: ['timeoutMs'], notify: ['reason'] };

export const browserChallenge = defineCommand({
  name: 'browser_challenge',
  title: 'Ask the person',
  description: 'CAPTCHA or login wall? handoff asks the person to take over; then wait. notify only tells them.',
  effect: 'write',
  input: {
    action: z.enum(['inspect', 'handoff', 'wait', 'notify']),
    reason: z.string().trim().max(MAX_REASON_LENGTH).optional(),
    timeoutMs: z.int().min(1).optional(),
    ...tabAddress,
  },
  output: () => ({ ...arrivalOutput(), isWall: z.boolean().optional(), outcome: z.string().optional() }),
  scope: () => 'read',
  async run(call, input) {
    const { action, timeoutMs, session: sessionId, tab: tabId } = input;
    refuseUnused(input, action, [...INPUTS_OF_ACTION[action], 'session', 'tab'], ['reason', 'timeoutMs']);
    if (action === 'inspect') return call.onTab(input, inspect);
    // One line, without the controls that could reorder it or the words around it.
    const reason = input.reason?.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim() ?? '';
    if (action !== 'wait' && !reason) {
      throw new TillerError('invalid_input', `${action} needs a reason: what the person will read.`);
    }

    // These three do not touch the page, so they work while a person holds it.
    const session = await call.sessions.resolve(call.caller, sessionId);
    const tab = tabId === undefined ? await session.defaultTab(call.caller) : session.tab(tabId);
    if (action === 'wait') return wait(call, tabId === undefined ? await tabToAwait(call, tab) : tab, tab, timeoutMs);
    const place = { session: session.id, tab: tab.id };
    if (action === 'notify') {
      return { text: notifyPerson(call, tab, reason), data: place, summary: 'Left you a message' };
    }
    const challenge = (await glance(tab, ANSWER_LIMIT_MS, call.signal))?.challenge;
    return { text: askPerson(call, tab, reason, challenge), data: place, summary: 'Asked you to take over' };
  },
});

async function wait(call: Call, awaited: Tab, current: Tab, timeoutMs: number | undefined): Promise<Reply> {
  try {
    awaited.signal.throwIfAborted();
    const reply = await waitReply(call, awaited, timeoutMs);
    if (awaited === current) return reply;
    return { ...reply, text: `This is about tab ${awaited.id}, which you handed off.\n${reply.text}` };
  } finally {
    if (awaited.signal.aborted) awaited.session.control.markToldOfClosing(awaited);
  }
}

async function inspect(turn: Turn): Promise<Reply> {
  const { tab } = turn;
  const challenge = (await surveyTab(turn))?.challenge;
  const blocked = tabWithDialog(tab);
  if (blocked) throw new DialogOpen(blocked);
  const data = { session: tab.session.id, tab: tab.id, challenge: challenge?.kind, isWall: challenge?.isWall };
  if (!challenge) return { text: 'No challenge was recognised. You can still hand off.', data };
  if (challenge.isWall) return { text: describeChallenge(challenge), data };
  return {
    text: `A form here has ${CHALLENGE_NAMES[challenge.kind]}. Hand off only if you must send that form.`,
    data,
  };
}
