import { onAim, type Aim } from '../../browser/live/aims';
import { pictureBoxOf } from '../../browser/live/pictureBox';
import { Screencast } from '../../browser/live/screencast';
import type { Tab } from '../../browser/tab';
import { Turn } from '../../browser/turn';
import type { Unsubscribe } from '../../protocol/emitter';
import type { LiveEvent, PictureSize } from '../../protocol/uiLive';
import type { ToUi } from '../../protocol/uiMessages';
import { FramePump } from './framePump';

/** The picture of one UI, and what is drawn over it. Nothing runs unless there is a tab and room to show it. */
export class LiveFeed {
  readonly #send: (message: ToUi) => void;
  readonly #frames: FramePump;
  #tab: Tab | undefined;
  #size: PictureSize | undefined;
  #undo: Unsubscribe[] = [];

  constructor(send: (message: ToUi) => void) {
    this.#send = send;
    this.#frames = new FramePump((frame) => send({ type: 'frame', ...frame }));
  }

  setTab(tab: Tab | undefined): void {
    this.#tab = tab;
    this.#restart();
  }

  setSize(size: PictureSize | undefined): void {
    this.#size = size;
    this.#restart();
  }

  frameShown(): void {
    this.#frames.frameShown();
  }

  /** Passes on what the page made of the person's input. */
  tell(tab: Tab, event: LiveEvent): void {
    this.#send({ type: 'live', target: { session: tab.session.id, tab: tab.id }, event });
  }

  #restart(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#frames.reset();
    const tab = this.#tab;
    if (!tab || !this.#size) return;
    const screencast = new Screencast(tab, (frame) => this.#frames.push(frame));
    this.#undo = [() => screencast.close(), onAim(tab, (aim) => void this.#showAim(tab, aim))];
  }

  /** The agent does not wait for this, and its turn may end first. */
  async #showAim(tab: Tab, aim: Aim): Promise<void> {
    const turn = new Turn(tab, tab.signal);
    try {
      const box = 'document' in aim ? await pictureBoxOf(turn, aim) : { ...aim, width: 0, height: 0 };
      if (box) this.tell(tab, { kind: 'acting', box });
    } finally {
      turn.close();
    }
  }
}
