import type { Table } from '../../protocol/extractApi';
import { lent } from '../joined/lent';
import { holdsLayout, oneLineOf, wordsOf } from './plainText';
import { findAll, isCell, isElement, isRow, isTable, roleOf, type SeenElement } from './seenTree';

/** HTML's own limit. */
const MAX_COLUMN_SPAN = 1000;
const MAX_SLOTS = 1_000_000;
const MAX_VALUE_LENGTH = 1500;

/** A cell is in every slot that it spans. */
export type Slots = (SeenElement | undefined)[];

export interface Grid {
  caption: SeenElement | undefined;
  head: Slots[];
  body: Slots[];
  width: number;
}

interface Row {
  cells: SeenElement[];
  /** No cell spans past its row group. */
  group: SeenElement;
}

/** Lays out an HTML table or an ARIA grid, with its spans resolved. */
export function gridOf(table: SeenElement): Grid {
  const rows = rowsOf(table);
  const slots = placeCells(rows);
  // A span may claim columns in which no cell starts. They take no room on the page.
  const startsCell = (row: Slots, column: number): boolean =>
    row[column] !== undefined && row[column] !== row[column - 1];
  const claimed = slots.reduce((width, row) => Math.max(width, row.length), 0);
  if (claimed * slots.length > MAX_SLOTS) throw tooLarge();
  const columns = [...Array(claimed).keys()].filter((column) => slots.some((row) => startsCell(row, column)));
  const full = slots.map((row) => columns.map((column) => row[column]));
  const headCount = countHeadRows(rows, full);
  const caption = table.children.filter(isElement).find((child) => child.tag === 'caption');
  return { caption, head: full.slice(0, headCount), body: full.slice(headCount), width: columns.length };
}

/** False for a table that only lays out the page. */
export function holdsData(table: SeenElement, { caption, head, body, width }: Grid): boolean {
  if (width === 0) return false;
  if (table.tag !== 'table' || caption || head.length > 0) return true;
  const cells = [...new Set(body.flat())].filter((cell) => cell !== undefined);
  if (width < 2) return false;
  if (cells.some(({ tag }) => tag === 'th')) return true;
  return body.length > 1 && !cells.some((cell) => holdsLayout(cell) || oneLineOf(cell).length > MAX_VALUE_LENGTH);
}

/** The different header cells above each column, from the top down. */
export function headersOf({ head, width }: Grid): SeenElement[][] {
  if (head.length === 0) return [];
  const above = (column: number): SeenElement[] => [...new Set(head.flatMap((row) => row[column] ?? []))];
  return [...Array(width).keys()].map((column) => above(column).filter(wordsOf));
}

/** Every data table in the tree. If the tree is a table itself, it was asked for, and is given whatever it holds. */
export function tablesIn(root: SeenElement): Table[] {
  if (isTable(root)) return [describe(root, gridOf(root))];
  return findAll(root, isTable).flatMap((table) => {
    const grid = gridOf(table);
    return holdsData(table, grid) ? [describe(table, grid)] : [];
  });
}

function describe(table: SeenElement, grid: Grid): Table {
  const declaredRows = Number(table.attributes['aria-rowcount']) - grid.head.length;
  return {
    ref: table.ref,
    caption: grid.caption ? oneLineOf(grid.caption) : table.attributes['aria-label'],
    headers: headersOf(grid).map((cells) => cells.map(wordsOf).join(' / ')),
    rows: grid.body.map((row) => row.map((cell) => (cell ? wordsOf(cell) : ''))),
    totalRows: declaredRows > grid.body.length ? declaredRows : undefined,
  };
}

function rowsOf(table: SeenElement): Row[] {
  const rows: Row[] = [];
  // A grid with pinned columns draws each row in pieces, and a virtual one reuses its rows in any order.
  const numbered = new Map<number, Row>();
  const visit = (parent: SeenElement, group: SeenElement): void => {
    for (const child of parent.children.filter(isElement)) {
      if (isRow(child)) addRow(child, group);
      else if (child.tag !== 'table' && !isTable(child)) {
        visit(child, /^t(head|body|foot)$/.test(child.tag) ? child : group);
      }
    }
  };
  const addRow = (element: SeenElement, group: SeenElement): void => {
    const index = Number(element.attributes['aria-rowindex']);
    const row = numbered.get(index) ?? { cells: [], group };
    if (!numbered.has(index)) rows.push(row);
    if (index > 0) numbered.set(index, row);
    row.cells.push(...cellsOf(element));
  };
  visit(table, table);
  if (numbered.size === rows.length) return [...numbered].sort(([a], [b]) => a - b).map(([, row]) => row);
  const rank = ({ group }: Row): number =>
    ['thead', group.tag, 'tfoot'].indexOf(group.tag) + Number(group.tag === 'tfoot');
  return rows.sort((a, b) => rank(a) - rank(b));
}

function cellsOf(parent: SeenElement): SeenElement[] {
  return parent.children.filter(isElement).flatMap((child) => (isCell(child) ? [child] : cellsOf(child)));
}

function placeCells(rows: Row[]): Slots[] {
  const slots = rows.map((): Slots => []);
  let filled = 0;
  for (const [top, { cells, group }] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      const declaredColumn = Number(cell.attributes['aria-colindex']);
      if (declaredColumn >= 1 && declaredColumn <= MAX_COLUMN_SPAN) column = Math.floor(declaredColumn) - 1;
      while (slots[top]?.[column]) column++;
      const width = Math.min(spanOf(cell, 'colspan') || 1, MAX_COLUMN_SPAN);
      // A row span of 0 reaches to the end of the group.
      const bottom = top + (spanOf(cell, 'rowspan') || rows.length);
      for (let index = top; index < bottom && rows[index]?.group === group; index++) {
        const row = slots[index] ?? [];
        for (let offset = 0; offset < width; offset++) row[column + offset] ??= cell;
        filled += width;
      }
      if (filled > MAX_SLOTS) throw tooLarge();
      column += width;
    }
  }
  return slots;
}

function spanOf({ attributes }: SeenElement, name: 'colspan' | 'rowspan'): number {
  const span = parseInt(attributes[name] ?? attributes[`aria-${name}`] ?? '', 10);
  return span >= 0 ? span : 1;
}

function countHeadRows(rows: Row[], slots: Slots[]): number {
  const isHeader = (cell: SeenElement): boolean =>
    roleOf(cell) === 'columnheader' || (cell.tag === 'th' && cell.attributes.scope !== 'row');
  const isHead = ({ cells, group }: Row, index: number): boolean => {
    if (group.tag === 'thead') return true;
    // Under the first row, one header across the whole width titles a section of the body.
    if (index > 0 && (new Set(slots[index]).size === 1 || rows[index - 1]?.group.tag === 'thead')) return false;
    // The corner above a column of row headers is often an empty plain cell.
    return cells.some(isHeader) && cells.every((cell, at) => isHeader(cell) || (at === 0 && !wordsOf(cell)));
  };
  const firstOfBody = rows.findIndex((row, index) => !isHead(row, index));
  return firstOfBody === -1 ? Math.min(rows.length, 1) : firstOfBody;
}

function tooLarge(): Error {
  return new lent.Refusal('too_large', `A table spans more than ${MAX_SLOTS} cells. Read it with format text.`);
}
