import * as z from 'zod';
import { nextFrames } from '../../browser/actions/locate';
import { guardStep, stepGuardOf } from '../../browser/approvals/stepGuard';
import type { Dialog } from '../../browser/tab';
import { hasCode } from '../../protocol/errors';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';

function requireDialog({ turn }: TabRequest): Dialog {
  if (turn.tab.dialog) return turn.tab.dialog;
  throw webDriverError('no such alert', 'No alert, confirm or prompt is open.');
}

export function alertText(request: TabRequest): string {
  return requireDialog(request).message;
}

export function sendAlertText(request: TabRequest): void {
  const { text } = parseInput('Send Alert Text', z.object({ text: z.string() }), request.body);
  if (requireDialog(request).type !== 'prompt') {
    throw webDriverError('element not interactable', 'Only a prompt takes text.');
  }
  request.driver.promptText = text;
}

/** The script that was waiting goes on before the next command does. It may ask again, or close its window. */
export async function closeAlert(request: TabRequest, accept: boolean): Promise<void> {
  const { turn } = request;
  await answerAlert(request, accept);
  if (!turn.tab.load.hasReached('load')) return;
  await nextFrames(turn).catch((error: unknown) => {
    if (!hasCode(error, 'dialog_open', 'tab_gone')) throw error;
  });
}

async function answerAlert(request: TabRequest, accept: boolean): Promise<void> {
  const { turn, driver } = request;
  const { defaultPrompt } = requireDialog(request);
  const promptText = driver.promptText ?? defaultPrompt;
  guardStep(turn, 'dialog');
  if (accept) await stepGuardOf(turn)?.beforeAccepting(turn.tab, promptText);
  driver.promptText = undefined;
  await turn.tab.cdp.send('Page.handleJavaScriptDialog', { accept, promptText });
}

/** What the session's `unhandledPromptBehavior` says, before a command that needs the page. */
export async function handlePrompt(request: TabRequest): Promise<void> {
  const { dialog } = request.turn.tab;
  if (!dialog) return;
  const behaviour = dialog.type === 'beforeunload' ? 'accept' : request.driver.capabilities.unhandledPromptBehavior;
  if (behaviour !== 'ignore') await answerAlert(request, behaviour.startsWith('accept'));
  if (behaviour === 'accept' || behaviour === 'dismiss') return;
  throw webDriverError('unexpected alert open', `{Alert text : ${dialog.message}}`);
}
