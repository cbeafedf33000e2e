import { childElementsOf } from './flatTree';

// The fields that a person has typed in. The runtime picks them by value, so their text is never sent to a page.

const NOT_TYPED = new Set(['button', 'submit', 'reset', 'image', 'checkbox', 'radio', 'file', 'range', 'color']);
/** An animation changes how a field is drawn without touching the page's markup or styles. */
const COVERED = { color: 'transparent', backgroundColor: 'gray', textShadow: 'none', filter: 'contrast(0)' };

const withheld = new Set<Element>();
let offered: Element[] = [];
let covers: Animation[] = [];

export function isTextEntry(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !NOT_TYPED.has(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

export function isWithheld(element: Element): boolean {
  return withheld.has(element);
}

/** The text of each field that has some and is not withheld yet. A field that was emptied is the agent's again. */
export function offerFields(): string[] {
  for (const field of withheld) {
    if (!field.isConnected || !textOf(field)) withheld.delete(field);
  }
  offered = allFields().filter((field) => textOf(field) && !withheld.has(field));
  return offered.map(textOf);
}

/** Takes positions in the last offer. */
export function withholdFields(indexes: number[]): void {
  for (const field of indexes.flatMap((index) => offered[index] ?? [])) withheld.add(field);
  offered = [];
}

export function withhold(field: Element): void {
  withheld.add(field);
}

export function coverWithheld(isCovered: boolean): void {
  for (const cover of covers) cover.cancel();
  covers = isCovered ? [...withheld].map((field) => field.animate([COVERED, COVERED], { fill: 'both' })) : [];
}

export function allFields(): Element[] {
  const fields: Element[] = [];
  const waiting: Element[] = [...document.children];
  for (let element = waiting.pop(); element; element = waiting.pop()) {
    if (isTextEntry(element)) fields.push(element);
    else for (const child of childElementsOf(element)) waiting.push(child);
  }
  return fields;
}

export function textOf(field: Element): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field instanceof HTMLElement ? field.innerText.trimEnd() : '';
}
