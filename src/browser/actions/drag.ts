import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { hasCode, TillerError } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { stepGuardOf } from '../approvals/stepGuard';
import type { PageDocument } from '../pageDocument';
import { refuseWhileShown } from '../secrets/keepWhole';
import { parseRef, targetOfRef, type Target } from '../target';
import { ignoreUnreadable, type Turn } from '../turn';
import { locate, locateByText, nextFrames, noted, onScreen, patiently, pointOf, reach } from './locate';
import { LEFT_CLICK, pressAt, pressEvent, pressOn, sendMouse, type MouseEvent } from './mouse';
import type { StepContext, StepResult } from './step';

const GRAB: MouseEvent[] = [{ type: 'mouseMoved' }, pressEvent('mousePressed', LEFT_CLICK)];
/** Browsers and libraries take a press for a drag only once it has moved some pixels. */
const START_DISTANCES = [4, 12];
/** Some libraries start a drag only after the pointer has been held still, often for 250 ms. */
const HOLD_MS = 280;
const GLIDE_STEPS = 6;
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

/** Drops files on a target, as if from the desktop. */
export async function dropFiles(turn: Turn, target: Target, files: string[]): Promise<void> {
  const point = await patiently(turn, () => reach(turn, target, 'click'));
  await sendDrop(turn, point, { items: [], files, dragOperationsMask: 1 }, target.document);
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

/** Fails if the document that should get the drop is known, and gets none. */
async function sendDrop(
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

/** Moves the mouse with its button down. If the page makes that an HTML drag, it goes on with drag events. */
class DragGesture {
  readonly #turn: Turn;
  readonly #undo: () => void;
  #data: Protocol.Input.DragData | undefined;
  #held: Point | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
    this.#undo = turn.tab.cdp.on('Input.dragIntercepted', ({ data }) => (this.#data = data));
  }

  async grab(source: Target | Point, towards: Point): Promise<void> {
    const turn = this.#turn;
    await turn.send('Input.setInterceptDrags', { enabled: true });
    if (!('document' in source)) await pressAt(turn, source, GRAB);
    const start = 'document' in source ? await pressOn(turn, source, GRAB) : source;
    this.#held = start;
    await turn.pause(HOLD_MS);
    const length = Math.hypot(towards.x - start.x, towards.y - start.y);
    for (const distance of START_DISTANCES) {
      await this.#moveTo(
        length > 0 ? between(start, towards, distance / length) : { x: start.x + distance, y: start.y },
      );
    }
  }

  async glideTo(end: Point): Promise<void> {
    const start = this.#held ?? end;
    for (let step = 1; step <= GLIDE_STEPS && !this.#data; step++) {
      await this.#moveTo(between(start, end, step / GLIDE_STEPS));
    }
    // Libraries work out what is under the pointer one move late.
    await this.#moveTo(end);
  }

  async drop(receiver: PageDocument | undefined): Promise<void> {
    const point = this.#held;
    if (!point) return;
    if (this.#data) await sendDrop(this.#turn, point, this.#data, receiver);
    else await sendMouse(this.#turn, point, [{ type: 'mouseReleased', button: 'left', clickCount: 1 }]);
    this.#held = undefined;
  }

  /** Lets go of whatever is still held, even when the turn is over. */
  close(): void {
    const { cdp } = this.#turn.tab;
    this.#undo();
    if (this.#held) {
      void cdp.send('Input.cancelDragging').catch(ignoreCdpError);
      void cdp
        .send('Input.dispatchMouseEvent', { type: 'mouseReleased', button: 'left', ...this.#held })
        .catch(ignoreCdpError);
    }
    void cdp.send('Input.setInterceptDrags', { enabled: false }).catch(ignoreCdpError);
  }

  async #moveTo(point: Point): Promise<void> {
    this.#held = point;
    if (this.#data) return;
    await sendMouse(this.#turn, point, [pressEvent('mouseMoved', LEFT_CLICK)]);
    await nextFrames(this.#turn);
  }
}

function between(start: Point, end: Point, share: number): Point {
  return { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
}
