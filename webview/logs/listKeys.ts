/** Where a key moves the cursor in a list. Undefined for a key that does not. A cursor of -1 is on no item. */
export function movedBy(key: string, at: number, count: number, pageSize: number): number | undefined {
  const moves: Record<string, number | undefined> = {
    ArrowUp: at - 1,
    ArrowDown: at + 1,
    PageUp: at - pageSize,
    PageDown: at + pageSize,
    Home: 0,
    End: count - 1,
  };
  const to = moves[key];
  return to === undefined ? undefined : Math.max(Math.min(to, count - 1), 0);
}
