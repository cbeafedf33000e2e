import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { Point } from '../../protocol/pageApi';
import type { PageDocument } from '../pageDocument';
import type { Target } from '../target';
import type { Turn } from '../turn';
import { sendDrop } from './drop';
import { nextFrames } from './locate';
import { LEFT_CLICK, pressAt, pressEvent, pressOn, sendMouse, type MouseEvent } from './mouse';

const GRAB: MouseEvent[] = [{ type: 'mouseMoved' }, pressEvent('mousePressed', LEFT_CLICK)];
/** Browsers and libraries take a press for a drag only once it has moved some pixels. */
const START_DISTANCES = [4, 12];
/** Some libraries start a drag only after the pointer has been held still, often for 250 ms. */
const HOLD_MS = 280;
const GLIDE_STEPS = 6;

/** Moves the mouse with its button down. If the page makes that an HTML drag, it goes on with drag events. */
export class DragGesture {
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
