import type { ElementId } from '../protocol/pageApi';
import { fieldIn, focus } from './fields';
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
  if (self.origin !== boundOrigin || !isInput)
    throw new Refusal('stale_ref', 'The field has changed. Take a new snapshot.');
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

export function copyableText(): string {
  // Chromium copies nothing from a password field.
  const fields = allFields().filter((field) => !field.matches('input[type=password]'));
  return [...fields.map(textOf), ...Array.from(document.children, shownTextOf)].join('\n');
}

export function textsOf(ids: ElementId[]): string[] {
  return ids.map((id) => elementOf(id)?.textContent ?? '');
}

function shownTextOf(element: Element): string {
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}
