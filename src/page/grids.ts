import { isBlank } from './text';

// What tables and data grids show by position or by an icon, and tell only in their attributes.

const MAX_SLIVER_PX = 12;

/** A grid that draws only the rows in view moves them by style, and leaves them in any order in the markup. */
export function inRowOrder(children: Node[]): Node[] {
  const first = children.find((child) => child instanceof Element);
  if (!first?.hasAttribute('aria-rowindex')) return children;
  const rows = children.filter((child) => child instanceof Element).filter((row) => row.ariaRowIndex);
  const places = new Set<Node>(rows);
  const sorted = rows.sort((a, b) => Number(a.ariaRowIndex) - Number(b.ariaRowIndex)).values();
  return children.map((child) => (places.has(child) ? (sorted.next().value ?? child) : child));
}

export function sortNoteOf(cell: Element): string {
  const order = cell.getAttribute('aria-sort');
  return order === 'ascending' || order === 'descending' ? ` (sorted ${order})` : '';
}

export function undrawnRowsNoteOf(grid: Element): string | undefined {
  const count = Number(grid.getAttribute('aria-rowcount'));
  const hasMore = count > 0 && count > grid.querySelectorAll('tr, [role=row]').length;
  return hasMore ? `(${count} rows, not all drawn)` : undefined;
}

/** An empty strip in a row is a column's edge or a stroke of an icon, whatever listens on it. */
export function isSliverInRow(element: Element): boolean {
  if (element.firstElementChild || !isBlank(element.textContent) || !element.closest('tr, [role=row]')) return false;
  if (element.matches('img, svg, [title], [aria-label]')) return false;
  const { width, height } = element.getBoundingClientRect();
  const thickness = Math.min(width, height);
  return thickness <= MAX_SLIVER_PX && Math.max(width, height) > 2 * thickness;
}
