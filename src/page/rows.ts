import { parentOf } from './flatTree';
import { tidy } from './text';

// A list may keep a row's nodes and give them another record. Its "Delete" button then looks the same, and is not.

const MAX_DEPTH = 5;
const MAX_TEXTS = 12;
const NAMES_SOMETHING = /\p{L}{2}|\d{3}/u;
const NOT_THE_RECORD = 'button, select, textarea, style, script, svg, [contenteditable]';

/** The text that the row around a control is known by. */
export function rowKeyOf(control: Element): string | undefined {
  for (const text of textsBeside(control)) return text;
  return undefined;
}

/** A row with no text of its own, as while it is edited, gives no reason for doubt. */
export function isInRow(control: Element, key: string): boolean {
  const texts = [...textsBeside(control)];
  return texts.length === 0 || texts.includes(key);
}

function* textsBeside(control: Element): Generator<string> {
  const row = rowAround(control);
  if (!row) return;
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let found = 0, node = texts.nextNode(); node && found < MAX_TEXTS; node = texts.nextNode()) {
    const text = tidy(node.nodeValue);
    if (!NAMES_SOMETHING.test(text) || control.contains(node) || node.parentElement?.closest(NOT_THE_RECORD)) continue;
    found++;
    yield text;
  }
}

export function rowAround(control: Element): Element | undefined {
  const declared = control.closest('tr, li, [role=row], [role=listitem]');
  if (declared) return declared;
  let holder = parentOf(control);
  for (let depth = 0; holder && depth < MAX_DEPTH; depth++, holder = parentOf(holder)) {
    if (isAlike(holder, holder.nextElementSibling) || isAlike(holder, holder.previousElementSibling)) return holder;
  }
  return undefined;
}

function isAlike(one: Element, other: Element | null): boolean {
  return (
    one.localName === other?.localName &&
    one.classList.item(0) === other.classList.item(0) &&
    one.childElementCount === other.childElementCount
  );
}
