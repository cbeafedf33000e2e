import { DriverFailure } from './packing';
import { visibleText } from './shown';

export function find(using: string, value: string, root: ParentNode = document): Element[] {
  const links = (matches: (text: string) => boolean): Element[] =>
    [...root.querySelectorAll('a')].filter((link) => matches(visibleText(link).trim()));
  try {
    if (using === 'link text') return links((text) => text === value);
    if (using === 'partial link text') return links((text) => text.includes(value));
    if (using === 'xpath') return byXPath(value, root);
    return [...root.querySelectorAll(using === 'tag name' && value !== '*' ? CSS.escape(value) : value)];
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
    throw new DriverFailure('invalid selector', error.message);
  }
}

function byXPath(path: string, root: Node): Element[] {
  const found = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  if (nodes.every((node) => node instanceof Element)) return nodes;
  throw new DriverFailure('invalid selector', 'The path leads to something that is not an element.');
}
