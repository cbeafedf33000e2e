import { onAim, type Aim } from '../../browser/live/aims';
import { aside } from '../../browser/live/aside';
import { offerChooser } from '../../browser/live/fileChooser';
import { handOn } from '../../browser/live/hand';
import { pictureBoxOf } from '../../browser/live/pictureBox';
import { Screencast } from '../../browser/live/screencast';
import type { Tab } from '../../browser/tab';
import type { Unsubscribe } from '../../protocol/emitter';
import type { PersonInput } from '../../protocol/uiInput';
import type { LiveEvent, PictureSize } from '../../protocol/uiLive';
import type { ToUi } from '../../protocol/uiMessages';
import { FramePump } from './framePump';
import { isMove } from './inputQueue';

/** Whose press a tab had last. What the page then opens or copies goes to that UI alone, and after an agent's to none. */
const lastPressers = new WeakMap<Tab, LiveFeed>();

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
    if (this.#tab && this.#pressedLast(this.#tab)) lastPressers.delete(this.#tab);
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

  noteInput(tab: Tab, event: PersonInput): void {
    if (!isMove(event) && event.kind !== 'wheel') lastPressers.set(tab, this);
  }

  #pressedLast(tab: Tab): boolean {
    return lastPressers.get(tab) === this;
  }

  #restart(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#frames.reset();
    const tab = this.#tab;
    if (!tab || !this.#size) return;
    const screencast = new Screencast(tab, this.#size, (frame) => this.#frames.push(frame));
    this.#undo = [
      () => screencast.close(),
      onAim(tab, (aim) => void this.#showAim(tab, aim)),
      handOn(tab).onEvent.on((event) => {
        if (event.kind === 'cursor' || this.#pressedLast(tab)) this.#tell(tab, event);
      }),
      tab.onFileChooser.on((chooser) => {
        if (this.#pressedLast(tab)) void offerChooser(tab, chooser);
      }),
    ];
  }

  /** The agent does not wait for this. */
  async #showAim(tab: Tab, aim: Aim): Promise<void> {
    lastPressers.delete(tab);
    const box =
      'document' in aim ? await aside(tab, (turn) => pictureBoxOf(turn, aim)) : { ...aim, width: 0, height: 0 };
    if (box) this.#tell(tab, { kind: 'acting', box });
  }

  #tell(tab: Tab, event: LiveEvent): void {
    this.#send({ type: 'live', target: { session: tab.session.id, tab: tab.id }, event });
  }
}
