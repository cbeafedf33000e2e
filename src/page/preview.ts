import type { Box, PageContent, PageLine } from '../protocol/pageApi';
import { boxOfElement } from './geometry';
import { read } from './read';
import { withoutRetiring } from './registry';

/** What each line of the last preview was written from. It keeps no node of the page alive. */
let nodesOfLines: WeakRef<Node>[][] = [];

export function preview(): PageContent {
  const origins = new Map<PageLine, Node[]>();
  const content = withoutRetiring(() => read(null, origins));
  nodesOfLines = content.lines.map((line) => origins.get(line)?.map((node) => new WeakRef(node)) ?? []);
  return content;
}

export function boxOfLine(line: number): Box | null {
  const boxes = (nodesOfLines[line] ?? []).flatMap((node) => boxOfNode(node.deref()) ?? []);
  return boxes.length > 0 ? boxes.reduce(around) : null;
}

function boxOfNode(node: Node | undefined): Box | null {
  if (!node?.isConnected) return null;
  if (node instanceof Element) return boxOfElement(node);
  const range = new Range();
  range.selectNodeContents(node);
  const { x, y, width, height } = range.getBoundingClientRect();
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}
