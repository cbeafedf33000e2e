import type { PageLine } from '../protocol/pageApi';
import { focusedElement } from './flatTree';
import { countIds } from './registry';
import type { Walker } from './walker';

// An agent often asks again about a page that has stood still: for more of it, for its controls, or to find a text.
// The lines are given again only if nothing that they were read from can have changed.

interface Reading {
  lines: PageLine[];
  /** How often Chromium had worked out styles and layout before the walk. */
  drawStamp: string;
  roots: (Document | ShadowRoot)[];
  scrollers: Element[];
  state: unknown[];
}

const ANY_CHANGE: MutationObserverInit = { subtree: true, childList: true, attributes: true, characterData: true };

let last: Reading | undefined;
const observer = new MutationObserver(forgetReading);

export function forgetReading(): void {
  last = undefined;
  observer.disconnect();
}

/** Has Chromium do the work that is due, so that a stamp which is taken next counts it. */
export function finishDrawing(): void {
  document.firstElementChild?.getBoundingClientRect();
}

export function keepReading(lines: PageLine[], drawStamp: string, { shadowRoots, scrollers }: Walker): void {
  forgetReading();
  const roots = [document, ...shadowRoots];
  if (roots.some(isAnimated)) return;
  last = { lines, drawStamp, roots, scrollers, state: silentState(roots, scrollers) };
  for (const root of roots) observer.observe(root, ANY_CHANGE);
}

export function linesIfUnchanged(drawStamp: string): PageLine[] | undefined {
  if (observer.takeRecords().length > 0) forgetReading();
  if (last?.drawStamp !== drawStamp || last.roots.some(isAnimated)) return undefined;
  const before = last.state;
  const now = silentState(last.roots, last.scrollers);
  const isSame = now.length === before.length && now.every((value, index) => value === before[index]);
  return isSame ? last.lines : undefined;
}

/** The compositor runs an animation with no work on styles. */
function isAnimated(root: Document | ShadowRoot): boolean {
  return root.getAnimations().some(({ playState }) => playState === 'running');
}

/** What can change with no mutation, no new style and no layout. */
function silentState(roots: (Document | ShadowRoot)[], scrollers: Element[]): unknown[] {
  const state: unknown[] = [countIds(), focusedElement(), scrollX, scrollY, document.designMode];
  for (const { scrollLeft, scrollTop } of scrollers) state.push(scrollLeft, scrollTop);
  for (const root of roots) {
    for (const field of root.querySelectorAll('input, select, textarea')) state.push(stateOfField(field));
  }
  return state;
}

function stateOfField(field: Element): string {
  const isField =
    field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement;
  if (!isField) return '';
  const state: unknown[] = [field.value, field.validationMessage, field.matches(':user-invalid')];
  if (field instanceof HTMLSelectElement) state.push([...field.selectedOptions].map(({ index }) => index));
  if (field instanceof HTMLInputElement) {
    const fileNames = [...(field.files ?? [])].map(({ name }) => name);
    state.push(field.checked, field.indeterminate, fileNames);
  }
  return JSON.stringify(state);
}
