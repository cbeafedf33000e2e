import type { ElementFacts, ElementId } from '../protocol/pageApi';
import { openDialog } from './blocker';
import { editorAround } from './codeEditors';
import { readContent } from './content';
import { closestWhere, focusedElement, isWithin, shadowRootOf } from './flatTree';
import { listensFor } from './listeners';
import { Refusal } from './refusal';
import { identify, idFor, presentElement, quote, verifiedElement } from './registry';
import { hasRawBreaks } from './richText';
import { isEditingHost, isFrame, isScroller } from './roles';
import { checkedOf, isSecret, valueOf } from './states';

/** Inputs that take no text, with an example of the value that each does take. */
const PICKER_EXAMPLES: Record<string, string | undefined> = {
  date: '2031-03-14',
  time: '18:45',
  'datetime-local': '2031-03-14T18:45',
  month: '2031-03',
  week: '2031-W11',
  color: '#3366cc',
  range: '50',
};
const NOT_FOR_TEXT = new Set(['button', 'submit', 'reset', 'image', 'checkbox', 'radio']);
const READ_ONLY = 'input[readonly], textarea[readonly], [aria-readonly=true]';
const MAX_CODE_BOX_PX = 80;
const MAX_EDITOR_TEXT = 100_000;

type TextField = HTMLInputElement | HTMLTextAreaElement;

export function facts(id: ElementId): ElementFacts {
  const element = presentElement(id);
  const field = fieldIn(element);
  const identity = identify(element);
  const maxLength = isTextField(field) && field.maxLength >= 0 ? field.maxLength : undefined;
  const toggle =
    element instanceof HTMLLabelElement ? element.control : element.querySelector('[type=checkbox], [type=radio]');
  const editor = editorAround(field);
  return {
    ...identity,
    entry: entryOf(field),
    value: editor
      ? readContent(editor, 'seen', MAX_EDITOR_TEXT).text
      : valueOf(field, field === element ? identity.role : 'textbox'),
    checked: checkedOf(element) ?? (toggle ? checkedOf(toggle) : undefined),
    isVisible: element.checkVisibility({ visibilityProperty: true }),
    takesDrops: listensFor(element, 'drop'),
    scrolls: isScroller(element, getComputedStyle(element)),
    position: element.ariaValueNow === null ? undefined : Number(element.ariaValueNow),
    isReadOnly: field.matches(READ_ONLY),
    isExpanded: element.getAttribute('aria-expanded') === 'true',
    isSecret: isSecret(field),
    origin: self.origin,
    needsKeys: isTextField(field) && (maxLength === 1 || listensFor(field, 'keydown', 'keypress')),
    maxLength,
    likeBoxes: likeBoxesFrom(field),
    hasRawBreaks: hasRawBreaks(field),
    hasOwnList: field instanceof HTMLInputElement && field.list !== null,
    suggests: field.matches('[role=combobox], [role=combobox] *, [aria-autocomplete], [type=search], [role=searchbox]'),
  };
}

export function focus(id: ElementId, select: 'all' | 'end' | 'keep'): void {
  const element = verifiedElement(id);
  const field = fieldIn(element);
  const hadFocus = focusedElement() === field;
  if (field instanceof HTMLElement || field instanceof SVGElement) field.focus({ preventScroll: true });
  const holder = focusedElement();
  if (!holder || !isWithin(holder, element)) {
    const dialog = openDialog(element);
    const cause = dialog
      ? `the ${quote(identify(dialog))} keeps it`
      : 'it is not focusable, or the page moved the focus';
    throw new Refusal(
      dialog ? 'covered' : 'action_failed',
      `The ${quote(identify(element))} did not take the focus: ${cause}.`,
    );
  }
  // Checked only now: to keep autofill away, some fields are read-only until they have the focus.
  if (select !== 'keep') refuseIfReadOnly(field);
  if (select === 'keep' || (select === 'end' && hadFocus) || editorAround(field)) return;
  if (isTextField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
  // E-mail and number fields have no selection range to set, but the document's selection moves their caret.
  if (select === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
}

export function focused(): { id: ElementId; isFrame: boolean } | null {
  const element = focusedElement();
  if (!element || (element === document.body && !isEditingHost(element))) return null;
  return { id: idFor(element, identify(element)), isFrame: isFrame(element) };
}

export function valuesFrom(id: ElementId): string[] {
  return inputsFrom(fieldIn(presentElement(id))).map(({ value }) => value);
}

function likeBoxesFrom(field: Element): number {
  const { width, top } = field.getBoundingClientRect();
  if (!(field instanceof HTMLInputElement) || width > MAX_CODE_BOX_PX) return 0;
  const boxes = inputsFrom(field).map((input) => input.getBoundingClientRect());
  return boxes.filter((box) => box.top === top && Math.abs(box.width - width) < 1).length;
}

function inputsFrom(field: Element): HTMLInputElement[] {
  const group = closestWhere(field, (element) => element.querySelectorAll('input').length > 1);
  const inputs = [...(group?.querySelectorAll('input') ?? [])].filter(
    (input) => entryOf(input) === 'text' && input.checkVisibility(),
  );
  return inputs.slice(inputs.findIndex((input) => input === field));
}

/** A picker's own interface is outside the page, so its value is set, and announced as the browser would. */
export function setPickerValue(id: ElementId, value: string): void {
  const input = fieldIn(verifiedElement(id));
  if (!(input instanceof HTMLInputElement)) return;
  refuseIfReadOnly(input);
  // Tried on a copy first, since a bad value would empty the field.
  const trial = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, input.getAttribute(name) ?? '');
  const wanted = value.trim();
  trial.value = wanted;
  const fits = {
    range: () => wanted !== '' && Number(trial.value) === Number(wanted),
    color: () => trial.value === wanted.toLowerCase(),
  }[input.type];
  if (fits ? !fits() : wanted !== '' && trial.value === '') {
    const range = `a number from ${input.min || '0'} to ${input.max || '100'} in steps of ${input.step || '1'}`;
    const expected = input.type === 'range' ? range : `a value like ${PICKER_EXAMPLES[input.type] ?? ''}`;
    throw new Refusal('invalid_input', `The ${quote(identify(input))} takes ${expected}.`);
  }
  input.focus({ preventScroll: true });
  input.value = trial.value;
  announceChange(input);
}

function isTextField(element: Element): element is TextField {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** The element, or the one field that it wraps. */
export function fieldIn(element: Element): Element {
  if (isTextField(element) || element instanceof HTMLSelectElement || isEditingHost(element)) return element;
  const inside = (shadowRootOf(element) ?? element).querySelectorAll(
    'input:not([type=hidden]), textarea, select, [contenteditable=true]',
  );
  const [only] = inside;
  return only && inside.length === 1 && entryOf(only) !== 'none' && only.checkVisibility() ? only : element;
}

function entryOf(field: Element): ElementFacts['entry'] {
  if (field instanceof HTMLSelectElement) return 'list';
  if (editorAround(field)) return 'code';
  if (!isTextField(field)) return field instanceof HTMLElement && field.isContentEditable ? 'rich' : 'none';
  if (field.type === 'file') return 'file';
  if (NOT_FOR_TEXT.has(field.type)) return 'none';
  if (field instanceof HTMLTextAreaElement) return 'lines';
  return PICKER_EXAMPLES[field.type] ? 'picker' : 'text';
}

function refuseIfReadOnly(field: Element): void {
  if (!field.matches(READ_ONLY)) return;
  throw new Refusal('disabled', `The ${quote(identify(field))} is read-only. A click may open a picker for it.`);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
