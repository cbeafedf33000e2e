import type { PageDocument } from '../browser/pageDocument';
import type { PageView } from '../browser/snapshot/readPage';
import { isControl, type Line } from '../browser/snapshot/renderLine';
import { escapeRegExp } from '../protocol/escapeRegExp';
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
  { text: string; is: 'visible' | 'hidden'; wasElsewhere: boolean } | { id: ElementId; is: CheckState }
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
  return shownCandidates(view, top ? [top] : view.lines.slice(0, 1), [], () => true).slice(0, 1);
}

/** `entered` are the values that the steps put in, which say nothing about the page. */
export function changeCandidates(before: PageView, view: PageView, entered: ReadonlySet<string>): Candidate[] {
  const changes = changesBetween(before.lines, view.lines);
  const opened = dialogCandidates(view, changes.added, 'visible');
  const old = new Set(changes.removed.flatMap(textsOf).map(steadyPart));
  const isNew = (text: string): boolean => !old.has(steadyPart(text));
  // A dialog is known by itself and by what it says. Its controls are left to the steps that use them.
  if (opened.length > 0) {
    const said = changes.added.filter(({ refs }) => refs.length === 0);
    return [...opened, ...shownCandidates(view, said, before.lines, isNew).slice(0, 1)];
  }
  const shown = shownCandidates(view, changes.added, before.lines, isNew);
  // A text that another has merely replaced is told of by that one.
  const hasLost = changes.removed.length > changes.added.length || shown.length === 0;
  return [
    ...dialogCandidates(before, changes.removed, 'hidden'),
    ...shown,
    ...stateCandidates(view, changes, entered),
    ...(hasLost ? goneCandidates(before, changes) : []),
  ];
}

function firstNotIn(lines: Line[], others: Line[]): Line[] {
  const known = new Set(others.map(({ text }) => text));
  return lines.filter(({ text }) => !known.has(text)).slice(0, MAX_LINES);
}

function dialogCandidates(view: PageView, lines: Line[], is: 'visible' | 'hidden'): Candidate[] {
  for (const line of lines) {
    const dialog = line.source.parts.filter(isControl).find(({ role }) => role.endsWith('dialog'));
    const document = dialog && documentOf(view, line);
    if (dialog && document) return [{ document, id: dialog.id, is, shape: shapeOfField(dialog) }];
  }
  return [];
}

function shownCandidates(
  view: PageView,
  added: Line[],
  before: readonly Line[],
  isNew: (text: string) => boolean,
): Candidate[] {
  const found = new Map<string, Candidate>();
  const headingsFirst = added.toSorted(
    (a, b) => Number(b.source.kind === 'heading') - Number(a.source.kind === 'heading'),
  );
  // What every new row says, such as Edit, tells nothing of which rows came.
  const texts = added.flatMap((line) => textsOf(line).slice(0, MAX_SHOWN));
  const own = new Set(
    texts
      .filter((text) => texts.indexOf(text) === texts.lastIndexOf(text))
      .filter((text) => isTelling(text) && isNew(text)),
  );
  const isWanted = (text: string): boolean => (own.size > 0 ? own.has(text) : isTelling(text));
  const telling = headingsFirst.filter((line) => textsOf(line).some(isWanted));
  for (const line of telling.slice(0, 3 * MAX_SHOWN)) {
    for (const text of textsOf(line).slice(0, MAX_SHOWN)) {
      if (!isWanted(text) || !isNew(text)) continue;
      const earlier = linesWith(text, before);
      const document = documentOf(view, line);
      // A control with no name of its own borrows a text that was there before.
      if (!document || earlier.flatMap(textsOf).includes(text)) continue;
      found.set(text, { document, text, is: 'visible', wasElsewhere: earlier.length > 0, shape: shapeOf(text) });
      break;
    }
    if (found.size === MAX_SHOWN) break;
  }
  return [...found.values()];
}

function goneCandidates(before: PageView, { added, removed }: Changes): Candidate[] {
  const newShapes = new Set(added.flatMap(textsOf).map(shapeOf));
  // A dialog that has closed took its own texts along. They come before the note that the page is behind it.
  const hadDialog = dialogCandidates(before, removed, 'hidden').length > 0;
  const start = hadDialog ? removed.findIndex(({ source }) => source.kind === 'note') + 1 : 0;
  for (const line of removed.slice(start)) {
    const text = textsOf(line).find((own) => isTelling(own) && /\p{L}{2}/u.test(own) && !newShapes.has(shapeOf(own)));
    const document = text && documentOf(before, line);
    if (!text || !document) continue;
    const wasElsewhere = linesWith(text, before.lines).length > 1;
    return [{ document, text, is: 'hidden', wasElsewhere, shape: shapeOf(text) }];
  }
  return [];
}

/** Where a locator for this text would find something. */
function linesWith(text: string, lines: readonly Line[]): Line[] {
  const pattern = new RegExp(escapeRegExp(steadyPart(text)), 'i');
  return lines.filter((line) => pattern.test(line.text) && textsOf(line).some((own) => pattern.test(own)));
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
  if (!old) return FIELD_ROLES.has(now.role) ? 'visible' : undefined;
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
