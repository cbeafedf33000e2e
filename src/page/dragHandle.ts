import type { ElementId } from '../protocol/pageApi';
import { closestWhere } from './flatTree';
import { identify, idFor, verifiedElement } from './registry';
import { DRAG_CURSORS } from './roles';

const HANDLE_CLASS = /(^|[\s_-])(handle|grip)($|[\s_-])/i;
const MAX_PARTS = 60;

/** Many lists let a row be picked up only by its handle. */
export function dragHandle(id: ElementId): ElementId {
  const element = verifiedElement(id);
  if (closestWhere(element, (holder) => holder.getAttribute('draggable') === 'true' || hasDragCursor(holder))) {
    return id;
  }
  const row = element.closest('li, tr, [role=listitem], [role=row]') ?? element.parentElement;
  const handle = onlyHandleIn(element) ?? (row ? onlyHandleIn(row) : undefined);
  return handle ? idFor(handle, identify(handle)) : id;
}

function onlyHandleIn(holder: Element): Element | undefined {
  const parts = [...holder.querySelectorAll('*:not(form)')];
  const marked = parts.length <= MAX_PARTS ? parts.filter(isHandle) : [];
  const [first] = marked;
  return first && marked.every((part) => first.contains(part)) ? first : undefined;
}

function isHandle(part: Element): boolean {
  const classes = part.getAttribute('class') ?? '';
  const isMarked = part.getAttribute('draggable') === 'true' || HANDLE_CLASS.test(classes);
  // A resizing handle is for something else. Some get their cursor only under the pointer.
  const resizes = /resiz/i.test(classes) || getComputedStyle(part).cursor.endsWith('resize');
  return (isMarked || hasDragCursor(part)) && !resizes && part.checkVisibility();
}

function hasDragCursor(element: Element): boolean {
  return DRAG_CURSORS.has(getComputedStyle(element).cursor);
}
