import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PersonInput } from '../../protocol/uiInput';
import { nextFrames } from '../actions/locate';
import type { Turn } from '../turn';
import { within } from '../../protocol/within';
import { aside } from './aside';
import { reportCopy, watchCopy } from './clipboard';
import { reportFocus } from './focus';
import { handOn } from './hand';
import { sendInput } from './sendInput';

/** A busy page holds the next input back no longer than this for a question of Tiller's. */
const LOOK_LIMIT_MS = 1000;
const CONTROL_OR_COMMAND = 2 | 4;

/** Sends a person's input in order, and reports what it opened, focused or copied. */
export async function playInput(turn: Turn, events: readonly PersonInput[]): Promise<void> {
  const { tab } = turn;
  const look = (work: (own: Turn) => Promise<void>): Promise<void> => within(LOOK_LIMIT_MS, aside(tab, work));
  for (const event of events) {
    if (event.kind === 'key' && mayCopy(event)) await look(watchCopy);
    // A page that is being replaced refuses an event, as it would lose a person's.
    await sendInput(turn, event).catch(ignoreCdpError);
    // The browser makes a click of a tap only afterwards.
    if (event.kind === 'touch' && event.phase === 'end') await look((own) => nextFrames(own, 2));
    if (mayMoveFocus(event)) await look(reportFocus);
    if (mayCopy(event)) void aside(tab, reportCopy);
    if (event.kind === 'mouse' && event.buttons === 0) handOn(tab).cursor.moveTo({ x: event.x, y: event.y });
  }
}

/** Space presses a button as it comes up. */
function mayMoveFocus(event: PersonInput): boolean {
  if (event.kind === 'key') return event.key === ' ' || (event.phase === 'down' && !isTyping(event));
  return (event.kind === 'mouse' || event.kind === 'touch') && event.phase !== 'move';
}

function mayCopy(event: PersonInput): boolean {
  if (event.kind !== 'key') return 'phase' in event && (event.phase === 'up' || event.phase === 'end');
  const isShortcut = (event.modifiers & CONTROL_OR_COMMAND) !== 0 || event.command !== undefined;
  return event.phase === 'down' && !event.repeat && (isShortcut || event.key === 'Enter' || event.key === ' ');
}

function isTyping({ text, key }: Extract<PersonInput, { kind: 'key' }>): boolean {
  return text !== '' && key !== 'Enter';
}
