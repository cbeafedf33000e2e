import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useSize } from '../components/useSize';

/** Of the header too. logs.css takes it from the table's style. */
export const ROW_HEIGHT = 22;
const SPARE_ROWS = 6;

export interface RowWindow {
  /** The rows to draw are those from `start` up to `end`. */
  start: number;
  end: number;
  firstInView: number;
  pageSize: number;
  onScroll: () => void;
  reveal: (index: number) => void;
}

/**
 * Which rows of a table are in view. Scrolled to the end, it follows new rows unless `isHeld`. Elsewhere it stays on
 * the same rows, even as older ones are dropped.
 */
export function useRowWindow(ref: RefObject<HTMLElement | null>, rows: { id: number }[], isHeld: boolean): RowWindow {
  const { height } = useSize(ref);
  const [scrollTop, setScrollTop] = useState(0);
  const place = useRef({ isAtEnd: true, topId: 0, scrollTop: 0 });
  const pageSize = Math.max(Math.floor(height / ROW_HEIGHT) - 1, 1);

  const notePlace = (scroller: HTMLElement): void => {
    const top = scroller.scrollTop;
    const isAtEnd = top + scroller.clientHeight >= scroller.scrollHeight - ROW_HEIGHT / 2;
    place.current = { isAtEnd, topId: rows[Math.floor(top / ROW_HEIGHT)]?.id ?? 0, scrollTop: top };
    setScrollTop(top);
  };
  const onScroll = (): void => {
    // The event for a scroll that was made here comes late, when more rows may have arrived.
    if (ref.current && ref.current.scrollTop !== place.current.scrollTop) notePlace(ref.current);
  };

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller) return;
    const { isAtEnd, topId, scrollTop: before } = place.current;
    const topIndex = Math.max(
      rows.findIndex(({ id }) => id >= topId),
      0,
    );
    // A scroll whose event is still to come must not be undone. One that a shorter table forced is no such scroll.
    const forced = Math.min(before, scroller.scrollHeight - scroller.clientHeight);
    const unreported = Math.abs(scroller.scrollTop - forced) < 1 ? 0 : scroller.scrollTop - before;
    if (isAtEnd && !isHeld && unreported >= 0) scroller.scrollTop = scroller.scrollHeight;
    else scroller.scrollTop = topIndex * ROW_HEIGHT + (before % ROW_HEIGHT) + unreported;
    notePlace(scroller);
  }, [rows, height]);

  const reveal = (index: number): void => {
    const scroller = ref.current;
    if (!scroller) return;
    const lowest = (index + 2) * ROW_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), index * ROW_HEIGHT);
    notePlace(scroller);
  };

  const firstInView = Math.min(Math.floor(scrollTop / ROW_HEIGHT), Math.max(rows.length - 1, 0));
  const start = Math.max(firstInView - SPARE_ROWS, 0);
  const end = Math.min(firstInView + pageSize + SPARE_ROWS, rows.length);
  return { start, end, firstInView, pageSize, onScroll, reveal };
}
