import type { PictureSize } from '../../protocol/uiLive';
import type { Size } from '../emulation/settings';
import type { Tab } from '../tab';
import { hasRested, takeStill, wasEnlarged } from './stills';

/** Less than a caret takes to blink, so that a page with one counts as still. */
const REST_MS = 250;
/** One for each state of a caret. */
const STILLS_KEPT = 2;
const LEAST_GAIN = 1.15;
const MAX_STILL_PIXELS = 10_000_000;

export interface Picture {
  base64: string;
  /** In the pixels of the tab's viewport. */
  view: Size;
  pageScale: number;
}

/** Passes pictures on, and follows one that stays with a sharper copy, if the person's display can show more. */
export class Sharpener {
  readonly #tab: Tab;
  readonly #room: PictureSize;
  readonly #show: (picture: Picture) => void;
  /** By the picture that each stands for. */
  readonly #stills = new Map<string, string>();
  #current: Picture | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(tab: Tab, room: PictureSize, show: (picture: Picture) => void) {
    this.#tab = tab;
    this.#room = room;
    this.#show = show;
  }

  push(picture: Picture): void {
    // Taking a still makes frames of its own: enlarged ones, and then the same picture again.
    const isEnlarged = !this.#isShared && wasEnlarged(this.#tab) && !this.#fitsViewport(picture);
    if (isEnlarged || picture.base64 === this.#current?.base64) return;
    this.#current = picture;
    clearTimeout(this.#timer);
    const still = this.#stills.get(picture.base64);
    this.#show({ ...picture, base64: still ?? picture.base64 });
    if (!still) this.#sharpenSoon(picture);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#current = undefined;
  }

  #sharpenSoon(picture: Picture): void {
    const width = this.#shownWidth(picture);
    if (width < picture.view.width * LEAST_GAIN) return;
    this.#timer = setTimeout(() => void this.#sharpen(picture, width), REST_MS);
  }

  async #sharpen(picture: Picture, width: number): Promise<void> {
    // A real window is drawn at its own display's density.
    if (this.#tab.session.hasWindow || !this.#fitsViewport(picture)) return;
    if (!hasRested(this.#tab, REST_MS) || this.#isShared) {
      this.#sharpenSoon(picture);
      return;
    }
    const still = await takeStill(this.#tab, width);
    if (!still || picture !== this.#current) return;
    this.#stills.set(picture.base64, still);
    for (const old of [...this.#stills.keys()].slice(0, -STILLS_KEPT)) this.#stills.delete(old);
    this.#show({ ...picture, base64: still });
  }

  /** A raw CDP client's input does not wait for a still, and a still would undo its emulation. */
  get #isShared(): boolean {
    return this.#tab.session.cdpClients > 0;
  }

  #fitsViewport({ view }: Picture): boolean {
    const { viewport } = this.#tab.emulation;
    return view.width === viewport?.width && view.height === viewport.height;
  }

  /** In the display's pixels. The UI fits the picture to its room, and never shows it larger than the page. */
  #shownWidth({ view, pageScale }: Picture): number {
    const { width, height, pixelRatio } = this.#room;
    const shape = view.width / view.height;
    const limit = Math.sqrt(MAX_STILL_PIXELS * shape);
    return Math.round(Math.min(width, height * shape, (view.width / pageScale) * pixelRatio, limit));
  }
}
