import type { PageDocument } from '../browser/pageDocument';
import type { PageView } from '../browser/snapshot/readPage';
import { isControl, type Line } from '../browser/snapshot/renderLine';
import type { CheckState } from '../protocol/locator';
import type { Control, ElementId } from '../protocol/pageApi';
import { FIELD_ROLES, isInteractive } from '../protocol/roles';
import { shapeOf, steadyPart } from '../protocol/volatileText';

export interface Changes {
  added: Line[];
  removed: Line[];
}

/** A change that may make a check, once the page has confirmed it. */
export type Candidate = { document: PageDocument; shape: string } & (
  { text: string; is: 'visible' | 'hidden' } | { id: ElementId; is: CheckState }
);

const MAX_LINES = 40;
const MAX_SHOWN = 4;
const MAX_STATES = 2;
/** Whether a test sees such a text is a matter of luck. */
const TRANSIENT = /^(loading|saving|sending|searching|submitting|processing|uploading|please wait)\b|ing(…|\.\.\.)$/i;

/** It runs with every reply, so the unchanged start and end of the page are passed over first. */
export function changesBetween(before: readonly Line[], after: readonly Line[]): Changes {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shorter && before[start]?.text === after[start]?.text) start++;
  while (end < shorter - start && before.at(-1 - end)?.text === after.at(-1 - end)?.text) end++;
  const old = before.slice(start, before.length - end);
  const now = after.slice(start, after.length - end);
  return { added: firstNotIn(now, old), removed: firstNotIn(old, now) };
}

/** The shapes of the texts and fields that have only changed their numbers. */
export function tickingShapes({ added, removed }: Changes): string[] {
  const old = removed.flatMap(textsOf);
  const shapes = new Set(old.map(shapeOf));
  const changed = added.flatMap(textsOf).filter((text) => !old.includes(text));
  const fields = added.flatMap(({ source }) => source.parts.filter(isControl).filter(({ value }) => value));
  return [...changed.map(shapeOf).filter((shape) => shapes.has(shape)), ...fields.map(shapeOfField)];
}

/** Of a page that has just arrived, only its heading is worth a check. */
export function arrivalCandidates(view: PageView): Candidate[] {
  const headings = view.lines.filter(({ source }) => source.kind === 'heading').slice(0, MAX_LINES);
  const [top] = headings.sort((a, b) => (a.source.level ?? 1) - (b.source.level ?? 1));
  return shownCandidates(view, top ? [top] : view.lines.slice(0, 1), () => true).slice(0, 1);
}

/** `entered` are the values that the steps put in, which say nothing about the page. */
export function changeCandidates(before: PageView, view: PageView, entered: ReadonlySet<string>): Candidate[] {
  const { added, removed } = changesBetween(before.lines, view.lines);
  const old = new Set(removed.flatMap(textsOf).map(steadyPart));
  // A control with no name of its own borrows a text that was there before.
  const wasShown = (text: string): boolean =>
    before.lines.some((line) => line.text.includes(text) && textsOf(line).includes(text));
  const shown = shownCandidates(view, added, (text) => !old.has(steadyPart(text)) && !wasShown(text));
  const newTexts = added.flatMap(textsOf);
  const newShapes = new Set(newTexts.map(shapeOf));
  // A text that another has merely replaced is told of by that one.
  const gone = (removed.length > added.length || shown.length === 0 ? removed : [])
    .flatMap((line) => textsOf(line).map((text) => ({ line, text })))
    .find(({ text }) => isTelling(text) && /\p{L}{2}/u.test(text) && !newShapes.has(shapeOf(text)));
  const document = gone && documentOf(before, gone.line);
  const hidden: Candidate[] =
    gone && document ? [{ document, text: gone.text, is: 'hidden', shape: shapeOf(gone.text) }] : [];
  return [...shown, ...stateCandidates(view, { added, removed }, entered), ...hidden];
}

function firstNotIn(lines: Line[], others: Line[]): Line[] {
  const known = new Set(others.map(({ text }) => text));
  return lines.filter(({ text }) => !known.has(text)).slice(0, MAX_LINES);
}

function shownCandidates(view: PageView, added: Line[], isNew: (text: string) => boolean): Candidate[] {
  const found = new Map<string, Candidate>();
  const headingsFirst = added.toSorted(
    (a, b) => Number(b.source.kind === 'heading') - Number(a.source.kind === 'heading'),
  );
  for (const line of headingsFirst.slice(0, 3 * MAX_SHOWN)) {
    const text = textsOf(line)
      .slice(0, MAX_SHOWN)
      .find((candidate) => isTelling(candidate) && isNew(candidate));
    const document = text && documentOf(view, line);
    if (text && document) found.set(text, { document, text, is: 'visible', shape: shapeOf(text) });
    if (found.size === MAX_SHOWN) break;
  }
  return [...found.values()];
}

function stateCandidates(view: PageView, { added, removed }: Changes, entered: ReadonlySet<string>): Candidate[] {
  const old = new Map(removed.flatMap(controlsOf));
  const oldShapes = new Set([...old.values()].map(shapeOfField));
  const candidates: Candidate[] = [];
  for (const line of added) {
    for (const [ref, control] of controlsOf(line)) {
      // A view that is drawn anew has the same fields under new refs.
      const isRedrawn = !old.has(ref) && oldShapes.has(shapeOfField(control));
      const is = isRedrawn ? undefined : newStateOf(old.get(ref), control, entered);
      const document = is && documentOf(view, line);
      if (is && document) candidates.push({ document, id: control.id, is, shape: shapeOfField(control) });
      if (candidates.length === MAX_STATES) return candidates;
    }
  }
  return candidates;
}

function newStateOf(old: Control | undefined, now: Control, entered: ReadonlySet<string>): CheckState | undefined {
  if (!old) return now.role.endsWith('dialog') || FIELD_ROLES.has(now.role) ? 'visible' : undefined;
  const has = (control: Control, state: string): boolean => control.states?.includes(state) ?? false;
  if (has(old, 'checked') !== has(now, 'checked')) return has(now, 'checked') ? 'checked' : 'unchecked';
  if (has(old, 'disabled') !== has(now, 'disabled')) return has(now, 'disabled') ? 'disabled' : 'enabled';
  return old.value !== now.value && !entered.has(now.value ?? '') ? 'value' : undefined;
}

function controlsOf({ source, refs }: Line): [string, Control][] {
  return source.parts.filter(isControl).map((control, index) => [refs[index] ?? '', control]);
}

/** The stretches of a line that the page may hold as one text. */
function textsOf({ source }: Line): string[] {
  if (source.kind === 'note' || source.frame !== undefined) return [];
  const isNamedByText = ({ role }: Control): boolean => isInteractive(role) && !FIELD_ROLES.has(role);
  const plain = source.parts.flatMap((part) =>
    isControl(part) ? [] : part.replaceAll('~~', '').split(/(?:^| )\|(?: |$)/),
  );
  const names = source.parts.filter(isControl).filter(isNamedByText);
  return [...plain, ...names.map(({ name }) => name)].map((text) => text.trim()).filter(Boolean);
}

function isTelling(text: string): boolean {
  return /\p{L}{2}|\p{N}/u.test(steadyPart(text)) && !TRANSIENT.test(text);
}

function shapeOfField({ role, name }: Control): string {
  return `${role} ${name}`;
}

function documentOf({ lines, documents }: PageView, wanted: Line): PageDocument | undefined {
  const open = documents.slice(0, 1) as (PageDocument | undefined)[];
  for (const line of documents.length > 1 ? lines : []) {
    if (line === wanted) break;
    const { frame, kind, parts } = line.source;
    const around = open.at(-1);
    if (frame !== undefined) {
      open.push(documents.find(({ owner }) => owner?.document === around && owner?.id === frame));
    } else if (kind === 'note' && typeof parts[0] === 'string' && /^(end of|the) frame/.test(parts[0])) open.pop();
  }
  return open.at(-1);
}
