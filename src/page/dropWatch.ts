let watch: AbortController | undefined;
let hasDropped = false;

/** The browser sends a drop event only where the page has said that it takes one. */
export function watchDrop(): void {
  watch?.abort();
  watch = new AbortController();
  hasDropped = false;
  addEventListener('drop', () => (hasDropped = true), { capture: true, signal: watch.signal });
}

export function endDropWatch(): boolean {
  watch?.abort();
  return hasDropped;
}
