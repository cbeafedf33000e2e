import { TillerError } from '../../protocol/errors';
import { stepGuardOf } from '../approvals/stepGuard';
import { ignoreDialogOpen, tabWithDialog } from '../turn';
import { requireValue, type StepContext, type StepResult } from './step';

/** A dialog often opens on a timer, just after the click that asked for it. */
const OPENING_MS = 800;

export async function answerDialog({ turn, step }: StepContext): Promise<StepResult> {
  const answer = requireValue(step, 'accept or dismiss').trim().toLowerCase();
  if (answer !== 'accept' && answer !== 'dismiss') {
    throw new TillerError(
      'invalid_input',
      "A dialog step's value is accept or dismiss. Give a prompt's text as promptText.",
    );
  }
  await turn.pause(OPENING_MS).catch(ignoreDialogOpen);
  const tab = tabWithDialog(turn.tab);
  if (!tab?.dialog) {
    throw new TillerError(
      'not_found',
      'No alert, confirm or prompt is open. For a dialog in the page, click its button.',
    );
  }
  const promptText = step.promptText ?? step.text ?? tab.dialog.defaultPrompt;
  if (answer === 'accept') await stepGuardOf(turn)?.beforeAccepting(tab, promptText);
  await tab.cdp.send('Page.handleJavaScriptDialog', { accept: answer === 'accept', promptText });
  return {};
}
