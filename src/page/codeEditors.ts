import { lineageOf } from './flatTree';
import { listensFor } from './listeners';

// A code editor draws its own text, and takes keys in a text area that is out of sight, or through EditContext.

const MAX_WRAPPERS = 3;
const MIN_WIDTH_PX = 60;
const MIN_HEIGHT_PX = 14;

export function hasEditContext(element: Element): boolean {
  return 'editContext' in element && element.editContext !== null;
}

/** The element that shows the text, if this field only takes the keys for it. */
export function editorAround(field: Element): Element | undefined {
  const lineage = (): Element[] => [...lineageOf(field)].slice(0, MAX_WRAPPERS + 1);
  if (!(field instanceof HTMLTextAreaElement)) {
    return hasEditContext(field) ? lineage().find(hasRoomForText) : undefined;
  }
  if (!listensFor(field, 'keydown') || !field.checkVisibility({ visibilityProperty: true })) return undefined;
  const [, wrapper] = lineage();
  const isCutOff = wrapper?.clientHeight === 0 && getComputedStyle(wrapper).overflow === 'hidden';
  const isTiny = field.offsetWidth < MIN_HEIGHT_PX || field.offsetHeight <= 1;
  if (!isCutOff && !isTiny) return undefined;
  const editor = lineage().slice(1).find(hasRoomForText);
  return editor === document.body ? undefined : editor;
}

function hasRoomForText({ clientWidth, clientHeight }: Element): boolean {
  return clientWidth >= MIN_WIDTH_PX && clientHeight >= MIN_HEIGHT_PX;
}
