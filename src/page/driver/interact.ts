import type { Point } from '../../protocol/pageApi';
import { lent } from '../joined/lent';
import { DriverFailure } from './packing';

const NOT_TYPED_IN = /^(button|checkbox|hidden|image|radio|reset|submit)$/;

/** The standard's "in-view centre point". It may lie outside the viewport. */
export function centreOf(element: Element): Point {
  const box = [...element.getClientRects()].find(({ width, height }) => width > 0 && height > 0);
  if (!box) throw new DriverFailure('element not interactable', 'The element is hidden, or has no size.');
  const middle = (from: number, to: number, limit: number): number =>
    Math.floor(to < 0 || from > limit ? (from + to) / 2 : (Math.max(0, from) + Math.min(limit, to)) / 2);
  return { x: middle(box.left, box.right, innerWidth), y: middle(box.top, box.bottom, innerHeight) };
}

function isOnTopAt(element: Element, point: Point): boolean {
  const hit = lent.elementAt(point);
  return hit !== undefined && lent.isWithin(hit, element);
}

export function bringIntoView(element: Element): Point {
  // In a frame, only scrolling reaches the documents around it.
  if (window !== top) element.scrollIntoView({ behavior: 'instant', block: 'nearest', inline: 'nearest' });
  if (!isOnTopAt(element, centreOf(element))) {
    element.scrollIntoView({ behavior: 'instant', block: 'end', inline: 'nearest' });
  }
  return centreOf(element);
}

export function clickPoint(element: Element): Point {
  if (element instanceof HTMLInputElement && element.type === 'file') {
    throw new DriverFailure('invalid argument', "A file input is not clicked. Send it the file's path as keys.");
  }
  if (!element.checkVisibility({ visibilityProperty: true })) {
    throw new DriverFailure('element not interactable', 'The element is hidden.');
  }
  const point = bringIntoView(element);
  const hit = lent.elementAt(point);
  if (!hit) throw new DriverFailure('element not interactable', 'The element cannot be scrolled into view.');
  if (isOnTopAt(element, point)) return point;
  const id = hit.getAttribute('id');
  const other = `<${hit.localName}${id ? ` id="${id}"` : ''}>`;
  throw new DriverFailure('element click intercepted', `At (${point.x}, ${point.y}), ${other} would get the click.`);
}

export function chooseOption(option: HTMLOptionElement): void {
  const list = option.closest('select') ?? option;
  bringIntoView(list);
  const fire = (...types: string[]): void => {
    for (const type of types) {
      const Kind = /^(input|change)$/.test(type) ? Event : MouseEvent;
      list.dispatchEvent(new Kind(type, { bubbles: true, composed: true }));
    }
  };
  fire('mouseover', 'mousemove', 'mousedown');
  list.focus();
  const wanted = list instanceof HTMLSelectElement && list.multiple ? !option.selected : true;
  if (!option.matches(':disabled') && !list.matches(':disabled') && option.selected !== wanted) {
    option.selected = wanted;
    fire('input', 'change');
  }
  fire('mouseup', 'click');
}

/** Its picker takes no keys. */
export function pickColour(input: HTMLInputElement, colour: string): void {
  input.value = colour;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}

export function clear(element: HTMLElement): void {
  const isField =
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TYPED_IN.test(element.type));
  if (isField ? element.matches(':disabled') || element.readOnly : !element.isContentEditable) {
    throw new DriverFailure('invalid element state', 'The element cannot be edited.');
  }
  bringIntoView(element);
  if (isField ? element.value === '' && element.validity.valid : !element.hasChildNodes()) return;
  element.focus();
  if (isField) element.value = '';
  else element.replaceChildren();
  if (isField) element.dispatchEvent(new Event('change', { bubbles: true }));
  element.blur();
}

/** Keys go after what a field holds, unless it has the focus and so a caret of its own. */
export function focusForKeys(element: HTMLElement): void {
  if (element === document.body || element === document.documentElement) {
    if (!element.isContentEditable) return;
  } else if (!element.checkVisibility({ visibilityProperty: true }) || element.matches(':disabled')) {
    throw new DriverFailure('element not interactable', 'The element is hidden or disabled.');
  }
  if (lent.focusedElement() === element) return;
  element.focus();
  if (element.isContentEditable) {
    getSelection()?.selectAllChildren(element);
    getSelection()?.collapseToEnd();
  } else if (!element.matches(':focus')) {
    throw new DriverFailure('element not interactable', 'The element cannot take the focus.');
  } else if (element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement) {
    // An e-mail or number field refuses a range.
    if (element.selectionStart === null) getSelection()?.modify('move', 'forward', 'documentboundary');
    else element.setSelectionRange(element.value.length, element.value.length);
  }
}
