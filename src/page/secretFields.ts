import type { ElementId, FieldChoice } from '../protocol/pageApi';
import { fieldIn, focus } from './fields';
import { childrenOf } from './flatTree';
import { Refusal } from './refusal';
import { elementOf, verifiedElement } from './registry';
import { allFields, textOf, withhold } from './typedFields';

/**
 * Checks the origin and enters the text in one task. Input from outside would go to whichever frame has the focus by
 * the time that it arrives. Returns whether the field kept the text; if it did not, it is left empty.
 */
export function enterSecret(id: ElementId, text: string, boundOrigin: string): boolean {
  const field = fieldIn(verifiedElement(id));
  const isInput = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (self.origin !== boundOrigin || !isInput) {
    throw new Refusal('stale_ref', 'The field has changed. Take a new snapshot.');
  }
  focus(id, 'all');
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else gives a trusted input event.
  document.execCommand('insertText', false, text);
  const ungrouped = (value: string): string => value.replace(/(?<=\d)[ -](?=\d)/g, '');
  const isKept = ungrouped(field.value) === ungrouped(text);
  // What a page has made of the text could not be recognised, and so could not be withheld.
  if (isKept) withhold(field);
  else empty(field);
  return isKept;
}

function empty(field: HTMLInputElement | HTMLTextAreaElement): void {
  field.value = '';
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
}

export function rawText(choice: FieldChoice): string {
  const isChosen = (field: Element): boolean => choice === 'all' || !field.matches('input[type=password]');
  const fields = choice === 'none' ? [] : allFields().filter(isChosen);
  return [...fields.map(textOf), drawnText()].join('\n');
}

export function textsOf(ids: ElementId[]): string[] {
  return ids.map((id) => elementOf(id)?.textContent ?? '');
}

/** Nothing is put between text nodes, since a page may give each character an element of its own. */
function drawnText(): string {
  const pieces: string[] = [];
  const waiting: (Node | string)[] = [...document.children];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (typeof node === 'string') pieces.push(node);
    else if (node instanceof Text) pieces.push(node.data);
    if (!(node instanceof Element)) continue;
    const { display } = getComputedStyle(node);
    if (display === 'none') continue;
    // A short secret is found only as a whole word, so a block has to end one.
    const edge = display.startsWith('inline') || display === 'contents' ? [] : ['\n'];
    for (const child of [...edge, ...childrenOf(node), ...edge].reverse()) waiting.push(child);
  }
  return pieces.join('');
}
