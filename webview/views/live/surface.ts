import type { Point } from '../../../src/protocol/pageApi';
import type { PersonInput } from '../../../src/protocol/uiInput';
import type { PageSize } from './highlight';

/** What the listeners on a picture share. `page` and `hasTouch` are read at each event. */
export interface Surface {
  canvas: HTMLCanvasElement;
  /** The unseen field that has the keyboard on the page's behalf: a canvas gets no input method. */
  keys: HTMLInputElement;
  page: () => PageSize;
  /** The tab pretends to have a touch screen. */
  hasTouch: () => boolean;
  send: (event: PersonInput) => void;
  onProblem: (message: string) => void;
  signal: AbortSignal;
}

export function pointOn({ canvas, page }: Surface, { clientX, clientY }: MouseEvent): Point {
  const box = canvas.getBoundingClientRect();
  const { width, height } = page();
  return { x: ((clientX - box.left) / box.width) * width, y: ((clientY - box.top) / box.height) * height };
}
