import type { Point } from '../../../src/protocol/pageApi';
import type { PersonInput } from '../../../src/protocol/uiInput';
import { pointInPage, type PageSize } from './geometry';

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

export function pointOn({ canvas, page }: Surface, event: MouseEvent): Point {
  return pointInPage(event, canvas.getBoundingClientRect(), page());
}
