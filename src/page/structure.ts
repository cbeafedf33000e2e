import type { LineStyle } from './lineWriter';
import { ariaRoleOf } from './roles';
import type { Sight } from './sight';

// How an element shapes the lines of a snapshot.

const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
/** A row that holds more than this, or a table or form of its own, lays out a page and is no record. */
const MAX_ROW_TEXT = 1500;
const MAX_BAR_HEIGHT_PX = 60;
const DEFAULT_HEADING_LEVEL = 2;

export function isInline(display: string): boolean {
  return display === 'inline' || display === 'contents' || display.startsWith('ruby') || display === 'math';
}

export function isCell(element: Element): boolean {
  return element.localName === 'td' || element.localName === 'th' || CELL_ROLES.has(ariaRoleOf(element) ?? '');
}

export function isRow(element: Element): boolean {
  if (element.localName !== 'tr' && ariaRoleOf(element) !== 'row') return false;
  return element.querySelector('table, h1, h2, iframe') === null && element.textContent.length <= MAX_ROW_TEXT;
}

/** A low flex row reads as one line, although each child is a block. */
export function isBar(style: CSSStyleDeclaration, sight: Sight): boolean {
  if (!sight.display.endsWith('flex') || !style.flexDirection.startsWith('row')) return false;
  return sight.box.bottom - sight.box.top <= MAX_BAR_HEIGHT_PX;
}

export function isList(element: Element): boolean {
  return element.localName === 'ul' || element.localName === 'ol';
}

export function lineStyleOf(
  element: Element,
  style: CSSStyleDeclaration,
  listDepth: number,
  ordinal: number | undefined,
): LineStyle | undefined {
  const tag = element.localName;
  if (tag === 'pre') return { kind: 'code' };
  const isHeadingTag = /^h[1-6]$/.test(tag);
  if (isHeadingTag || ariaRoleOf(element) === 'heading') {
    const level = Number(element.getAttribute('aria-level') ?? (isHeadingTag ? tag[1] : DEFAULT_HEADING_LEVEL));
    return { kind: 'heading', level: level >= 1 && level <= 6 ? level : DEFAULT_HEADING_LEVEL };
  }
  if (tag !== 'li' || style.display !== 'list-item') return undefined;
  return {
    kind: 'item',
    level: listDepth,
    ...(style.listStyleType !== 'none' && ordinal !== undefined && { ordinal }),
  };
}

/** What a bar or a gauge shows. */
export function gaugeTextOf(element: Element): string | undefined {
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return element.hasAttribute('value') ? `${element.localName} ${element.value}/${element.max}` : element.localName;
  }
  if (ariaRoleOf(element) !== 'progressbar') return undefined;
  const now = element.getAttribute('aria-valuenow');
  return now === null ? 'progress' : `progress ${Number(now)}/${Number(element.getAttribute('aria-valuemax') ?? 100)}`;
}
