import { WIDGET_ROLES } from '../protocol/roles';
import { hasEditContext } from './codeEditors';
import { delegatesToOthers, isDelegatedTo } from './delegation';
import { parentOf } from './flatTree';
import { isSliverInRow } from './grids';
import { listensFor, listensForPointer } from './listeners';
import { overlaps, shareOfViewport } from './rect';
import { clipsOverflow, scrollsByUser } from './sight';
import { isMarkedAsDropZone, mayRevealOnHover } from './styleHints';

const INPUT_ROLES: Record<string, string | undefined> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  date: 'date',
  time: 'time',
  'datetime-local': 'datetime',
  month: 'month',
  week: 'week',
  color: 'color',
  file: 'file',
};

const REGION_OF_TAG: Record<string, string | undefined> = {
  section: 'region',
  nav: 'navigation',
  main: 'main',
  aside: 'complementary',
  form: 'form',
  search: 'search',
  fieldset: 'group',
  article: 'article',
  ul: 'list',
  ol: 'list',
};

const NOT_REGIONS = new Set([
  'img',
  'image',
  'presentation',
  'none',
  'heading',
  'row',
  'cell',
  'gridcell',
  'progressbar',
]);
const COLLECTIONS = new Set(['table', 'grid', 'treegrid', 'listbox']);
export const DRAG_CURSORS = new Set([
  'grab',
  'move',
  'all-scroll',
  'col-resize',
  'row-resize',
  'ew-resize',
  'ns-resize',
]);
const MAX_TRIGGER_HEIGHT_PX = 120;
const MAX_TAB_STOP_TEXT = 120;
const MIN_SCROLLER_PX = 40;
/** A listener on something this large is watching for clicks in general. */
const MAX_CLICKABLE_SHARE = 0.5;

export function ariaRoleOf(element: Element): string | undefined {
  const declared = element.getAttribute('role');
  return declared === null ? undefined : declared.trim().toLowerCase().split(/\s+/, 1)[0] || undefined;
}

export function isFrame(element: Element): boolean {
  const tag = element.localName;
  if (tag === 'object' || tag === 'embed') return /html|pdf/.test(element.getAttribute('type') ?? 'html');
  return tag === 'iframe' || tag === 'frame';
}

export function isEditingHost(element: Element): element is HTMLElement {
  if (!element.hasAttribute('contenteditable') && element.localName !== 'body') return false;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  // In design mode the root is editable too.
  return element === document.body || !element.parentElement?.isContentEditable;
}

/** The role of a control that says what it is, by its tag or by ARIA. */
export function widgetRoleOf(element: Element): string | undefined {
  const declared = ariaRoleOf(element);
  if (declared && WIDGET_ROLES.has(declared)) return declared;
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'button':
    case 'summary':
      return 'button';
    case 'textarea':
      return 'textbox';
    case 'select':
      return element.hasAttribute('multiple') ? 'listbox' : 'combobox';
    case 'input':
      return element instanceof HTMLInputElement ? (INPUT_ROLES[element.type] ?? 'textbox') : undefined;
    case 'video':
    case 'audio':
      return element.hasAttribute('controls') ? 'player' : undefined;
    default:
      return isEditingHost(element) || hasEditContext(element) ? 'textbox' : undefined;
  }
}

/** The role of anything that gets a ref. */
export function roleOf(element: Element, style: CSSStyleDeclaration, mayScroll = true): string | undefined {
  if (isFrame(element)) return 'frame';
  const declared = widgetRoleOf(element) ?? dialogRoleOf(element);
  if (declared) return declared;
  if (element.localName === 'body' || element.localName === 'html') return undefined;
  return (
    inferredRoleOf(element, style) ??
    regionRoleOf(element) ??
    (mayScroll && isScroller(element, style) ? 'scrollable' : undefined)
  );
}

export function dialogRoleOf(element: Element): string | undefined {
  const declared = ariaRoleOf(element);
  if (declared === 'dialog' || declared === 'alertdialog') return declared;
  return element.localName === 'dialog' ? 'dialog' : undefined;
}

function inferredRoleOf(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (element instanceof HTMLLabelElement && element.control) return undefined;
  const cursor = ownCursorOf(element, style);
  if (element.getAttribute('draggable') === 'true' || DRAG_CURSORS.has(cursor)) return 'draggable';
  if (cursor === 'pointer') return 'clickable';
  if (listensFor(element, 'drop', 'dragover') || isMarkedAsDropZone(element)) return 'droptarget';
  const listens = isDelegatedTo(element) || (listensForPointer(element) && !delegatesToOthers(element));
  if (!listens && isPlainTabStop(element, style)) return 'clickable';
  if (!listens) return isHoverTrigger(element) ? 'hoverable' : undefined;
  // A collection listens on behalf of its items.
  if (COLLECTIONS.has(ariaRoleOf(element) ?? '') || isSliverInRow(element)) return undefined;
  const isSurface = element.localName === 'canvas' || element.childElementCount === 0;
  return isSurface || shareOfViewport(element.getBoundingClientRect()) < MAX_CLICKABLE_SHARE ? 'clickable' : undefined;
}

/** A tab stop is there to be used, unless it only lets the keyboard scroll or read a block. */
function isPlainTabStop(element: Element, style: CSSStyleDeclaration): boolean {
  if (!/^\d/.test(element.getAttribute('tabindex') ?? '') || ariaRoleOf(element)) return false;
  if (!/^(div|span|li|a|i|img|svg|td|tr)$/.test(element.localName) || /auto|scroll/.test(style.overflow)) return false;
  return element.textContent.length <= MAX_TAB_STOP_TEXT && !element.querySelector('a[href], button, input');
}

/** It shows something under the pointer, and holds no control that the agent could hover instead. */
function isHoverTrigger(element: Element): boolean {
  if (!mayRevealOnHover(element) && !listensFor(element, 'mouseenter', 'mouseover', 'pointerenter')) return false;
  if (element.getBoundingClientRect().height > MAX_TRIGGER_HEIGHT_PX) return false;
  const isShown = (inner: Element): boolean =>
    inner.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    overlaps(inner.getBoundingClientRect(), element.getBoundingClientRect());
  return ![...element.querySelectorAll('a[href], button, input, [role]')].some(isShown);
}

/** Cursors are inherited, and only the element that sets one means something by it. */
function ownCursorOf(element: Element, { cursor }: CSSStyleDeclaration): string {
  if (cursor === 'auto') return cursor;
  const parent = parentOf(element);
  return parent && getComputedStyle(parent).cursor === cursor ? 'auto' : cursor;
}

function regionRoleOf(element: Element): string | undefined {
  const declared = ariaRoleOf(element);
  if (declared && NOT_REGIONS.has(declared)) return undefined;
  if (element instanceof HTMLTableElement) return isDataTable(element) ? 'table' : undefined;
  if (declared && COLLECTIONS.has(declared)) return declared;
  if (element.localName === 'fieldset' && element.querySelector(':scope > legend')) return declared ?? 'group';
  if (!element.hasAttribute('aria-label') && !element.hasAttribute('aria-labelledby')) return undefined;
  return declared ?? REGION_OF_TAG[element.localName] ?? (element.localName === 'div' ? 'group' : undefined);
}

function isDataTable(table: HTMLTableElement): boolean {
  const [first, second] = table.rows;
  if (!first || !second) return false;
  return (
    table.caption !== null ||
    (first.cells.length > 1 && !table.querySelector('table')) ||
    first.querySelector('th') !== null
  );
}

export function isScroller(element: Element, style: CSSStyleDeclaration): boolean {
  if (!scrollsByUser(element, style.overflowY) || !clipsOverflow(element, style)) return false;
  return element.clientHeight >= MIN_SCROLLER_PX && element.scrollHeight > element.clientHeight + MIN_SCROLLER_PX;
}
