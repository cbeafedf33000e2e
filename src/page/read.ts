import type { ElementId, PageContent, PageLine } from '../protocol/pageApi';
import { setShadowRoots, whenSized } from './activity';
import { refreshDelegation } from './delegation';
import { keepReading, linesIfUnchanged } from './lastReading';
import type { LineOrigins } from './lineWriter';
import { findFront, withFrontFirst } from './overlays';
import { noteRows, presentElement, takeReleased } from './registry';
import { tidy } from './text';
import { Walker } from './walker';

export async function readWhenSized(root: ElementId | null, drawStamp: string | null): Promise<PageContent> {
  await whenSized();
  if (root !== null || drawStamp === null) return read(root);
  const unchanged = linesIfUnchanged(drawStamp);
  if (unchanged) return contentOf(unchanged);
  const walker = new Walker();
  const lines = readLines(walker, true);
  keepReading(lines, drawStamp, walker);
  return contentOf(lines);
}

export function read(root: ElementId | null, origins?: LineOrigins): PageContent {
  const walker = new Walker(root === null ? undefined : presentElement(root), origins);
  return contentOf(readLines(walker, root === null));
}

function readLines(walker: Walker, isWholePage: boolean): PageLine[] {
  refreshDelegation();
  const all = walker.walk();
  setShadowRoots(walker.shadowRoots);
  noteRows(walker.controls);
  return isWholePage ? withFrontFirst(all, findFront(walker.layers, walker.probes)) : walker.subjectLines;
}

function contentOf(lines: PageLine[]): PageContent {
  return { url: location.href, title: tidy(document.title), lines, released: takeReleased() };
}

export function showsNothing(): boolean {
  // The text of a whole page is slow to get, and its heading mostly settles the question.
  const heading = document.querySelector('h1');
  if (heading?.checkVisibility() && heading.innerText.trim()) return false;
  const hasText = document.querySelector('body')?.innerText.trim();
  return !hasText && new Walker().walk().length === 0;
}
