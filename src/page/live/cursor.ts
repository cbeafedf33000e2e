import type { LiveApi } from '../../protocol/liveApi';
import type { Point } from '../../protocol/pageApi';
import { childrenOf, elementAt } from '../flatTree';
import { intoFrame } from '../geometry';
import { identify, idFor } from '../registry';
import { isFrame } from '../roles';
import { inputModeOf } from './focusedField';

export function cursorAt(point: Point): ReturnType<LiveApi['cursorAt']> {
  const element = elementAt(point);
  if (!element) return { cursor: 'default' };
  if (isFrame(element)) return { frame: idFor(element, identify(element)), point: intoFrame(element, point) };
  // A list of images ends with a keyword.
  const [keyword = 'auto'] = /[a-z-]+$/.exec(getComputedStyle(element).cursor.slice(-20)) ?? [];
  if (keyword !== 'auto') return { cursor: keyword };
  return { cursor: inputModeOf(element) || hasTextAt(element, point) ? 'text' : 'default' };
}

function hasTextAt(element: Element, { x, y }: Point): boolean {
  const range = new Range();
  return childrenOf(element).some((child) => {
    if (!(child instanceof Text)) return false;
    range.selectNodeContents(child);
    return [...range.getClientRects()].some(
      (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
    );
  });
}
