import type { Control, ElementId, Identity } from '../protocol/pageApi';
import { INFERRED_ROLES, isInteractive } from '../protocol/roles';
import { shorten } from '../protocol/shorten';
import { nameOf } from './names';
import { Refusal } from './refusal';
import { roleOf } from './roles';
import { isInRow, rowKeyOf } from './rows';

// An id stands for one element under one role and name. When either changes, the element gets a new id.

interface Entry extends Identity {
  id: ElementId;
  element: WeakRef<Element>;
  isRetired?: boolean;
  /** For a control that has namesakes, the text of its row. */
  rowKey?: string | undefined;
}

const MAX_QUOTED_NAME = 60;
const MAX_RETIRED = 1000;

const entries = new Map<ElementId, Entry>();
const entryOfElement = new WeakMap<Element, Entry>();
/** The id that an element will have if it still looks, when an agent next reads it, as it did in a preview. */
const previewed = new WeakMap<Element, Entry>();
const retired: ElementId[] = [];
let lastId = 0;
let mayRetire = true;
let released: ElementId[] = [];

export function idFor(element: Element, identity: Identity): ElementId {
  const known = entryOfElement.get(element);
  if (known && isSame(known, identity) && keepsRow(known, element)) return known.id;
  const entry = takePreviewed(element, identity) ?? newEntry(element, identity);
  if (!mayRetire) {
    previewed.set(element, entry);
    return entry.id;
  }
  if (known) retire(known);
  entryOfElement.set(element, entry);
  return entry.id;
}

export function countIds(): number {
  return lastId;
}

/** Ties each control that only its row tells from others to that row. */
export function noteRows(controls: ReadonlyMap<Element, Control>): void {
  const counts = new Map<string, number>();
  for (const { name } of controls.values()) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const [element, { id, role, name }] of controls) {
    const entry = counts.get(name) === 1 || !isInteractive(role) ? undefined : entries.get(id);
    // Where a link has an address, the reply shows where it led.
    const isPlainLink = role === 'link' && (element.getAttribute('href')?.length ?? 0) > 1;
    if (entry && !isPlainLink) entry.rowKey ??= rowKeyOf(element);
  }
}

function keepsRow({ rowKey }: Entry, element: Element): boolean {
  return rowKey === undefined || isInRow(element, rowKey);
}

/** For a person's reading. A button that says "Saving…" for a moment must keep the id that an agent holds. */
export function withoutRetiring<Result>(read: () => Result): Result {
  mayRetire = false;
  try {
    return read();
  } finally {
    mayRetire = true;
  }
}

function newEntry(element: Element, { role, name }: Identity): Entry {
  const entry = { id: ++lastId, role, name, element: new WeakRef(element) };
  entries.set(entry.id, entry);
  return entry;
}

function takePreviewed(element: Element, identity: Identity): Entry | undefined {
  const entry = previewed.get(element);
  if (!entry) return undefined;
  previewed.delete(element);
  if (isSame(entry, identity) && keepsRow(entry, element)) return entry;
  release(entry.id);
  return undefined;
}

export function identify(element: Element): Identity {
  const role = roleOf(element, getComputedStyle(element)) ?? 'text';
  return { role, name: nameOf(element, role).name };
}

export function quote({ role, name }: Identity): string {
  return name ? `${role} ${JSON.stringify(shorten(name, MAX_QUOTED_NAME))}` : role;
}

/** The element, under whatever name it has now. For following up on an action that may have renamed it. */
export function elementOf(id: ElementId): Element | undefined {
  const element = entries.get(id)?.element.deref();
  return element?.isConnected ? element : undefined;
}

export function presentElement(id: ElementId): Element {
  const element = elementOf(id);
  if (element) return element;
  const entry = entries.get(id);
  const what = entry ? `The ${quote(entry)} has left the page` : 'The element has changed or left the page';
  throw new Refusal('stale_ref', `${what}. Take a new snapshot.`);
}

/** The element, if it is still what the agent saw. */
export function verifiedElement(id: ElementId): Element {
  const element = presentElement(id);
  const entry = entries.get(id);
  if (entry && !keepsRow(entry, element)) {
    const row = JSON.stringify(shorten(entry.rowKey ?? '', MAX_QUOTED_NAME));
    throw new Refusal('stale_ref', `The ${quote(entry)} is no longer in the row of ${row}. Take a new snapshot.`);
  }
  if (entry?.isRetired) throw changed(entry, identify(element));
  // A hidden element has no text to be named by. Whatever is done with it next will say that it is hidden.
  if (!entry || !element.checkVisibility({ visibilityProperty: true })) return element;
  const current = identify(element);
  const role = isLoose(entry.role) && isLoose(current.role) ? entry.role : current.role;
  const now = role === current.role ? current : { role, name: nameOf(element, role).name };
  if (isSame(entry, now)) return element;
  throw changed(entry, now);
}

function changed(before: Identity, now: Identity): Refusal {
  const change = isSame(before, now) ? 'has been something else meanwhile' : `has become ${quote(now)}`;
  return new Refusal('stale_ref', `The ${quote(before)} ${change}. Take a new snapshot.`);
}

export function takeReleased(): ElementId[] {
  for (const { id, element } of entries.values()) {
    if (!element.deref()) release(id);
  }
  const taken = released;
  released = [];
  return taken;
}

/** A replaced id is refused for acting. It is kept a while, to say what its element has become. */
function retire(entry: Entry): void {
  entry.isRetired = true;
  retired.push(entry.id);
  for (const id of retired.splice(0, retired.length - MAX_RETIRED)) release(id);
}

function release(id: ElementId): void {
  entries.delete(id);
  released.push(id);
}

/** A cursor or a scrollbar comes and goes while the element stays what it was. */
function isLoose(role: string): boolean {
  return INFERRED_ROLES.has(role) || !isInteractive(role);
}

function isSame(a: Identity, b: Identity): boolean {
  return a.name === b.name && (a.role === b.role || (isLoose(a.role) && isLoose(b.role)));
}
