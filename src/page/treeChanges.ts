let hasChanged = true;
// One change is all that is asked about, so the page pays for no more.
const observer = new MutationObserver(() => {
  hasChanged = true;
  observer.disconnect();
});

/** Whether a node has been added or removed since the last call. */
export function takeTreeChange(): boolean {
  const answer = hasChanged || observer.takeRecords().length > 0;
  hasChanged = false;
  observeTree(document);
  return answer;
}

/** An observer does not see into a shadow root unless it is told of it. */
export function observeTree(root: Document | ShadowRoot): void {
  observer.observe(root, { subtree: true, childList: true });
}
