import { hasCode, TillerError } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { stepGuardOf } from '../approvals/stepGuard';
import { refuseWhileShown } from '../secrets/keepWhole';
import { parseRef, targetOfRef, type Target } from '../target';
import type { Turn } from '../turn';
import { DragGesture } from './dragGesture';
import { locate, locateByText, noted, onScreen, patiently, pointOf, reach } from './locate';
import type { StepContext, StepResult } from './step';

const REACTION_MS = 300;

export async function drag(context: StepContext): Promise<StepResult> {
  await refuseWhileShown(context.turn, 'Dragging');
  const { turn, settler } = context;
  const source = (await pointOf(context)) ?? (await handleOf(turn, await locate(context)));
  const destination = await destinationOf(context);
  await settler.watch('document' in source ? source.document : undefined);
  // Tried before anything is picked up, so that a refusal leaves the page as it was.
  const firstAim =
    'document' in destination ? await patiently(turn, () => reach(turn, destination, 'hover')) : destination;
  await stepGuardOf(turn)?.beforeDrop(destination);

  const gesture = new DragGesture(turn);
  try {
    await gesture.grab(source, firstAim);
    // Picking up may have scrolled the page or moved things aside.
    const aim =
      'document' in destination ? await reach(turn, destination, 'hover').catch(ignoreDraggedCover) : undefined;
    await gesture.glideTo(aim ?? firstAim);
    await gesture.drop('document' in destination ? destination.document : undefined);
  } finally {
    gesture.close();
  }
  return { patienceMs: REACTION_MS };
}

async function handleOf(turn: Turn, { document, id }: Target): Promise<Target> {
  const handle = { document, id: await turn.call(document, 'dragHandle', id) };
  return handle.id === id ? handle : noted(turn, 'target', handle);
}

async function destinationOf({ turn, step: { to } }: StepContext): Promise<Target | Point> {
  if (!to?.trim()) throw new TillerError('invalid_input', 'drag needs "to": a ref, visible text or "x,y".');
  if (parseRef(to)) return noted(turn, 'to', targetOfRef(turn.tab, to));
  const [, x, y] = /^\s*([\d.]+)\s*,\s*([\d.]+)\s*$/.exec(to) ?? [];
  if (x && y) return onScreen(turn, 'to', { x: Number(x), y: Number(y) });
  return noted(turn, 'to', await locateByText(turn, to));
}

/** What is being dragged may itself cover the destination, or have redrawn it. */
function ignoreDraggedCover(error: unknown): undefined {
  if (!hasCode(error, 'covered', 'stale_ref', 'disabled')) throw error;
  return undefined;
}
