import { TillerError } from '../../protocol/errors';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { heldValue, quoteHeld } from './heldValue';
import { insertText, pressChord, pressKey, runEditingCommand } from './keyboard';
import { parseChord } from './keys';
import { nextFrames } from './locate';

/**
 * Ways to start a new line, safest first. Enter often sends the message, and each editor ignores some of the others.
 * Shift+Enter comes last, since a few editors send on that too.
 */
const LINE_BREAKS: ((turn: Turn) => Promise<void>)[] = [
  (turn) => runEditingCommand(turn, 'insertLineBreak'),
  (turn) => runEditingCommand(turn, 'insertParagraph'),
  (turn) => insertText(turn, '\n'),
  (turn) => pressChord(turn, parseChord('Shift+Enter')),
];

/** Replaces all that a rich editor holds, and fails unless it then holds the same words on the same lines. */
export async function fillEditor(turn: Turn, target: Target, value: string): Promise<void> {
  const holdsValue = async (): Promise<boolean> => {
    const held = await heldValue(turn, target);
    return held === undefined || outline(held) === outline(value);
  };
  const ways = value.includes('\n') ? LINE_BREAKS : LINE_BREAKS.slice(0, 1);
  for (const [attempt, breakLine] of ways.entries()) {
    await turn.call(target.document, 'focus', target.id, 'all');
    // An editor learns of the selection by an event, a moment after it was made.
    await nextFrames(turn);
    if (value === '' || value.startsWith('\n')) await pressKey(turn, 'Backspace');
    for (const [index, line] of value.split('\n').entries()) {
      if (index > 0) await breakLine(turn);
      if (line) await insertText(turn, line);
    }
    // Some editors draw their model, or undo what they did not expect, a frame later.
    await nextFrames(turn, 2);
    const needsParagraphs = attempt === 0 && ways.length > 1 && (await hasRawBreaks(turn, target));
    if (!needsParagraphs && (await holdsValue())) return;
  }
  throw new TillerError(
    'action_failed',
    `The text was entered, but the editor now holds ${await quoteHeld(turn, target)}.`,
  );
}

async function hasRawBreaks(turn: Turn, { document, id }: Target): Promise<boolean> {
  return (await turn.call(document, 'facts', id).catch(ignoreUnreadable))?.hasRawBreaks ?? false;
}

/** An editor may curl quotes, turn markup into formatting and space its paragraphs. Words and lines must stay. */
function outline(text: string): string {
  const lines = text
    .split('\n')
    .map((line) => line.replace(/^\s*\d+[.)]\s|[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, ''));
  return lines.filter(Boolean).join('\n') || text.trim();
}
