let indexes = new Map<Node, Map<string, HTMLLabelElement[]>>();

/** The labels in a document or shadow root that point at an id. The index lasts until the page can run again. */
export function labelsFor(root: Node, id: string): HTMLLabelElement[] {
  if (indexes.size === 0) queueMicrotask(() => (indexes = new Map()));
  const index = indexes.get(root) ?? indexLabels(root);
  indexes.set(root, index);
  return index.get(id) ?? [];
}

function indexLabels(root: Node): Map<string, HTMLLabelElement[]> {
  const index = new Map<string, HTMLLabelElement[]>();
  const labels = root instanceof Document || root instanceof ShadowRoot ? root.querySelectorAll('label') : [];
  for (const label of labels) {
    if (label.htmlFor) index.set(label.htmlFor, [...(index.get(label.htmlFor) ?? []), label]);
  }
  return index;
}
