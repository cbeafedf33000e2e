import type { Protocol } from 'devtools-protocol';
import { TillerError } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import type { PageDocument } from '../pageDocument';
import type { Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { nextFrames, patiently, reach } from './locate';

/** Drops files on a target, as if from the desktop. */
export async function dropFiles(turn: Turn, target: Target, files: string[]): Promise<void> {
  const point = await patiently(turn, () => reach(turn, target, 'click'));
  await sendDrop(turn, point, { items: [], files, dragOperationsMask: 1 }, target.document);
}

/** Fails if the document that should get the drop is known, and gets none. */
export async function sendDrop(
  turn: Turn,
  point: Point,
  data: Protocol.Input.DragData,
  receiver?: PageDocument,
): Promise<void> {
  for (const type of ['dragEnter', 'dragOver'] as const) {
    await turn.send('Input.dispatchDragEvent', { type, data, ...point });
    await nextFrames(turn);
  }
  if (receiver) await turn.call(receiver, 'watchDrop');
  await turn.act(() => turn.tab.cdp.send('Input.dispatchDragEvent', { type: 'drop', data, ...point }));
  if (!receiver) return;
  await nextFrames(turn).catch(ignoreUnreadable);
  if ((await turn.call(receiver, 'endDropWatch').catch(ignoreUnreadable)) !== false) return;
  throw new TillerError('action_failed', 'It was dragged there, but the destination did not take the drop.');
}
