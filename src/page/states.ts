import { CHECK_ROLES, FIELD_ROLES } from '../protocol/roles';
import { shorten } from '../protocol/shorten';
import { editorAround } from './codeEditors';
import { readContent } from './content';
import { closestWhere } from './flatTree';
import { textOfEditor } from './richText';
import { isEditingHost } from './roles';
import { tidy } from './text';
import { isWithheld } from './typedFields';

const MAX_LIST_VALUE = 200;

/** A "show password" button turns the field into plain text, which must not give it away. */
const oncePasswords = new WeakSet<Element>();

export function isSecret(element: Element): boolean {
  return isWithheld(element) || isPassword(element);
}

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const isMasked =
    element.type === 'password' || getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (isMasked || element.autocomplete.includes('password')) oncePasswords.add(element);
  return oncePasswords.has(element);
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

export function isDisabledForInput(element: Element): boolean {
  return closestWhere(element, isDisabled) !== undefined;
}

export function checkedOf(element: Element): boolean | undefined {
  if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) return element.checked;
  const declared = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  return declared === null ? undefined : declared === 'true';
}

/** The value as it is, secret or not. */
export function valueOf(element: Element, role: string): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map(({ label }) => tidy(label)).join(', ');
  }
  if (!FIELD_ROLES.has(role) || (element instanceof HTMLTextAreaElement && editorAround(element))) return '';
  if (element instanceof HTMLInputElement && element.files) {
    return [...element.files].map(({ name }) => name).join(', ');
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (isEditingHost(element)) return textOfEditor(element);
  const declared = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  return declared ?? shorten(readContent(element, 'seen', MAX_LIST_VALUE).lead, MAX_LIST_VALUE);
}

export function statesOf(element: Element, role: string): string[] {
  if (role === 'link' && !element.hasAttribute('aria-current') && !element.hasAttribute('aria-expanded')) return [];
  const has = (name: string): boolean => element.getAttribute(`aria-${name}`) === 'true';
  const isMixed =
    element.getAttribute('aria-checked') === 'mixed' || (element instanceof HTMLInputElement && element.indeterminate);
  const expanded =
    element.localName === 'summary' ? String(element.matches('[open] > *')) : element.getAttribute('aria-expanded');
  const isField = FIELD_ROLES.has(role) || CHECK_ROLES.has(role);
  const applies = {
    checked: CHECK_ROLES.has(role) ? checkedOf(element) === true && !isMixed : role === 'clickable' && has('checked'),
    mixed: isMixed,
    pressed: has('pressed'),
    selected: has('selected'),
    current: (element.getAttribute('aria-current') ?? 'false') !== 'false',
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
    modal: has('modal') || (element.localName === 'dialog' && element.matches(':modal')),
    busy: has('busy'),
    disabled: isDisabled(element) || (role === 'clickable' && getComputedStyle(element).cursor === 'not-allowed'),
    readonly: isField && (element.hasAttribute('readonly') || has('readonly')),
    required: isField && (element.hasAttribute('required') || has('required')),
    [invalidState(element)]: isField && (has('invalid') || element.matches(':user-invalid')),
  };
  return Object.keys(applies).filter((state) => applies[state]);
}

/** The browser shows its own message in a bubble that is not part of the page. */
function invalidState(element: Element): string {
  const message = 'validationMessage' in element && !isSecret(element) ? tidy(String(element.validationMessage)) : '';
  return message ? `invalid: ${JSON.stringify(shorten(message, MAX_LIST_VALUE))}` : 'invalid';
}
