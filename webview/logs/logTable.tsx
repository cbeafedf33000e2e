import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { movedBy } from './listKeys';
import { ROW_HEIGHT, useRowWindow } from './useRowWindow';

export interface Column<Row> {
  title: string;
  /** The class that sizes it, and hides it where the table is narrow. */
  name: string;
  cell: (row: Row, inView: Row[]) => ComponentChildren;
}

export type Tone = 'error' | 'warning' | 'muted';

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  toneOf: (row: Row) => Tone | undefined;
  currentId: number | undefined;
  /** Keeps new rows from scrolling the current one away. */
  isHeld: boolean;
  tableRef: RefObject<HTMLDivElement | null>;
  onMove: (row: Row) => void;
  onOpen: (row: Row) => void;
}

/** A table of any length, which draws only the rows in view. */
export function LogTable<Row extends { id: number }>(props: Props<Row>): VNode {
  const { label, rows, columns, toneOf, currentId, isHeld, tableRef, onMove, onOpen } = props;
  const prefix = useId();
  const { start, end, firstInView, pageSize, onScroll, reveal } = useRowWindow(tableRef, rows, isHeld);
  const drawn = rows.slice(start, end);
  const inView = rows.slice(firstInView, firstInView + pageSize + 1);

  const press = (event: KeyboardEvent): void => {
    const at = rows.findIndex(({ id }) => id === currentId);
    const isFirstStep = at < 0 && event.key.startsWith('Arrow');
    const moved = movedBy(event.key, at, rows.length, pageSize);
    const to = moved !== undefined && isFirstStep ? firstInView : moved;
    const row = rows[to ?? at];
    if (!row || (to === undefined && event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    reveal(to ?? at);
    (to === undefined ? onOpen : onMove)(row);
  };

  return (
    <div
      ref={tableRef}
      class="log-table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={drawn.some(({ id }) => id === currentId) ? `${prefix}-${currentId ?? ''}` : undefined}
      style={{ '--row-height': `${ROW_HEIGHT}px` }}
      onScroll={onScroll}
      onKeyDown={press}
    >
      <div class="log-row log-head" role="row" aria-rowindex={1}>
        {columns.map(({ name, title }) => (
          <div key={name} class={`column-${name}`} role="columnheader">
            {title}
          </div>
        ))}
      </div>
      <div role="rowgroup" style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${start * ROW_HEIGHT}px` }}>
        {drawn.map((row, index) => (
          <div
            key={row.id}
            id={`${prefix}-${row.id}`}
            class="log-row"
            role="row"
            aria-rowindex={start + index + 2}
            aria-selected={row.id === currentId}
            data-tone={toneOf(row)}
            onClick={() => onOpen(row)}
          >
            {columns.map(({ name, cell }) => (
              <div key={name} class={`column-${name}`} role="gridcell">
                {cell(row, inView)}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
