import type { PageDocument } from '../pageDocument';
import type { Turn } from '../turn';
import { handOn } from './hand';
import { inPicture } from './pictureBox';

/** A popup that has only just opened misses a key, and a colour picker takes two. */
const MAX_ESCAPES = 20;
const ESCAPE_PAUSE_MS = 50;
const ESCAPE = { type: 'rawKeyDown', key: 'Escape', code: 'Escape', windowsVirtualKeyCode: 27 } as const;

/** The document that keys go to, in whichever frame. */
export async function focusedDocument(turn: Turn, document = turn.tab.documents.main): Promise<PageDocument> {
  const focused = await turn.call(document, 'focused');
  if (!focused?.isFrame) return document;
  const inner = await turn.run(() => turn.tab.documents.inFrame({ document, id: focused.id }));
  return inner ? focusedDocument(turn, inner) : document;
}

/** Tells the person's view where their typing goes now, and hands it any picker that their input has opened. */
export async function reportFocus(turn: Turn): Promise<void> {
  const hand = handOn(turn.tab);
  const document = await focusedDocument(turn);
  const { field, picker } = await turn.call(document, 'describeFocus');
  hand.onEvent.emit({ kind: 'focus', field: field && { ...field, box: await inPicture(turn, document, field.box) } });
  if (!picker) return;
  await closePicker(turn, document);
  hand.picker = { document, kind: picker.kind };
  hand.onEvent.emit({ kind: 'picker', picker: { ...picker, box: await inPicture(turn, document, picker.box) } });
}

/** Left open, the browser's own popup would take every key, unseen. It takes this one too, so the page gets none. */
async function closePicker(turn: Turn, document: PageDocument): Promise<void> {
  for (let escapes = 0; escapes < MAX_ESCAPES && (await turn.call(document, 'isPickerOpen')); escapes++) {
    await turn.send('Input.dispatchKeyEvent', ESCAPE);
    if (await turn.call(document, 'isPickerOpen')) await turn.pause(ESCAPE_PAUSE_MS);
  }
}
