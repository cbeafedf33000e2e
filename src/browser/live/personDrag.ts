import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { Unsubscribe } from '../../protocol/emitter';
import type { Point } from '../../protocol/pageApi';
import { nextFrames } from '../actions/locate';
import type { Tab } from '../tab';
import type { Turn } from '../turn';
import { aside } from './aside';

type DragPoint = Point & { modifiers?: number };

/** One press of the left button. If the page makes an HTML drag of it, the mouse goes on as drag events. */
export class PersonDrag {
  readonly #tab: Tab;
  readonly #undo: Unsubscribe;
  #data: Protocol.Input.DragData | undefined;
  #last: DragPoint | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    this.#undo = tab.cdp.on('Input.dragIntercepted', ({ data }) => (this.#data = data));
  }

  /** Returns whether the move was part of an HTML drag. */
  async moveTo(turn: Turn, point: DragPoint): Promise<boolean> {
    if (!this.#last) await turn.send('Input.setInterceptDrags', { enabled: true });
    this.#last = point;
    if (this.#data) await dragOver(turn, point, this.#data);
    return this.#data !== undefined;
  }

  /** Returns whether letting go dropped something. */
  async drop(turn: Turn, point: DragPoint): Promise<boolean> {
    // After a quick flick, word of the drag may still be on its way.
    if (this.#last && !this.#data) await aside(this.#tab, nextFrames);
    const data = this.#data;
    if (data) await dropAt(turn, point, data);
    this.#data = undefined;
    return data !== undefined;
  }

  get isCarrying(): boolean {
    return this.#data !== undefined;
  }

  /** Puts back whatever is still being carried. */
  close(): void {
    const { cdp } = this.#tab;
    this.#undo();
    if (!this.#last) return;
    if (this.#data) {
      const cancel = { type: 'dragCancel', data: this.#data, ...this.#last } as const;
      void cdp.send('Input.dispatchDragEvent', cancel).catch(ignoreCdpError);
    }
    void cdp.send('Input.setInterceptDrags', { enabled: false }).catch(ignoreCdpError);
  }
}

export async function dropAt(turn: Turn, point: DragPoint, data: Protocol.Input.DragData): Promise<void> {
  await dragOver(turn, point, data);
  // A drop counts only once the page has answered that it takes one here.
  await aside(turn.tab, (own) => nextFrames(own, 2));
  await turn.send('Input.dispatchDragEvent', { type: 'drop', data, ...point });
}

/** A frame in another process ignores a drag that has not entered it. To one that has, entering again is a move. */
async function dragOver(turn: Turn, point: DragPoint, data: Protocol.Input.DragData): Promise<void> {
  for (const type of ['dragEnter', 'dragOver'] as const) {
    await turn.send('Input.dispatchDragEvent', { type, data, ...point });
  }
}
