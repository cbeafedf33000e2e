import type { FieldValue, FormFacts } from '../../protocol/intentApi';
import { CHECK_ROLES } from '../../protocol/roles';
import { realAttributeOf } from '../clobbering';
import { lent } from '../joined/lent';

const BUTTON_TYPES = /^(?:button|submit|reset|image)$/;
const CARD_FIELD = /\bcc-(?:number|csc)|card[ _-]?n(?:um|o\b)|\bcv[cv]2?\b|\biban\b/i;
const SEARCH_FIELD = 'input[type=search], [role=searchbox], input[name=q], input[name=query], input[name=search]';
/** What a control in one of these sends is inside it. */
const BOUNDARY = 'dialog, [role=dialog], [role=alertdialog], [role=form], [role=search], search, main, body';

export function isSubmitter(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && element.form !== null && (element.type === 'submit' || element.type === 'image');
}

/** A `form` attribute ties a field to a form anywhere. A component's inner field has only the form around it. */
export function formOf(element: Element): HTMLFormElement | undefined {
  if ('form' in element && element.form instanceof HTMLFormElement) return element.form;
  return [...lent.lineageOf(element)].find((ancestor) => ancestor instanceof HTMLFormElement);
}

/** Its ancestors, up to its dialog or the page's main part. */
export function partsAround(element: Element): Element[] {
  const ancestors = [...lent.lineageOf(element)].slice(1);
  return ancestors.slice(0, ancestors.findIndex((ancestor) => ancestor.matches(BOUNDARY)) + 1);
}

/** In the order that they are drawn, through shadow roots. */
export function descendantsOf(element: Element): Element[] {
  const found: Element[] = [];
  const waiting = lent.childElementsOf(element).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    found.push(next);
    for (const child of lent.childElementsOf(next).reverse()) waiting.push(child);
  }
  return found;
}

/** `submitter` is given if the input would submit the control's form. */
export function factsOfForm(control: Element, submitter: Element | undefined): FormFacts {
  const form = formOf(control);
  const fields = form ? fieldsOfForm(form) : fieldsAround(control);
  const filled = fields.filter((field) => valueOf(field) !== '');
  const shown = fields.filter((field) => field.checkVisibility());
  const asksForCard = (field: Element): boolean =>
    ['autocomplete', 'name', 'id'].some((name) => CARD_FIELD.test(realAttributeOf(field, name)));
  return {
    submission: form && submitter && submissionOf(form, submitter, fields),
    isSearch: control.matches(SEARCH_FIELD) || (form !== undefined && isSearchForm(form, shown)),
    hasCard: filled.some(asksForCard),
    hasFiles: filled.some((field) => field.matches('input[type=file]')),
    hasMessage: filled.some(
      (field) => shown.includes(field) && !field.matches('input, select, [role=combobox]') && !isToggle(field),
    ),
    values: filled.map(describe),
  };
}

function isSearchForm(form: HTMLFormElement, shown: Element[]): boolean {
  if (realAttributeOf(form, 'role') === 'search') return true;
  return shown.length > 0 && shown.every((field) => field.matches(SEARCH_FIELD));
}

function submissionOf(form: HTMLFormElement, submitter: Element, fields: Element[]): FormFacts['submission'] {
  const override = fields.find((field) => realAttributeOf(field, 'name') === '_method');
  const method =
    (override && valueOf(override)) ?? (realAttributeOf(submitter, 'formmethod') || realAttributeOf(form, 'method'));
  const action = realAttributeOf(submitter, 'formaction') || realAttributeOf(form, 'action');
  return { method: method.toUpperCase() || 'GET', action: action && (URL.parse(action, document.baseURI)?.href ?? '') };
}

function fieldsOfForm(form: HTMLFormElement): Element[] {
  const listed = [...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
  const inside = Element.prototype.querySelectorAll.call(form, ':scope > *');
  const drawn = [...inside].flatMap((child) => [child, ...descendantsOf(child)]);
  return [...new Set([...drawn, ...listed])].filter(isField);
}

/** With no form, a script may send any field nearby: a message's recipient is seldom beside its Send button. */
function fieldsAround(control: Element): Element[] {
  const part = partsAround(control).at(-1);
  return part ? descendantsOf(part).filter((field) => isField(field) && field.checkVisibility() && !formOf(field)) : [];
}

function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !BUTTON_TYPES.test(element.type) && !element.disabled;
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement) return !element.disabled;
  if (element instanceof HTMLFormElement) return false;
  return element.matches(
    '[contenteditable]:not([contenteditable=false]), [role=checkbox], [role=radio], [role=switch]',
  );
}

function isToggle(field: Element): boolean {
  return CHECK_ROLES.has(lent.widgetRoleOf(field) ?? '');
}

function valueOf(field: Element): string {
  if (isToggle(field)) return field.matches(':checked, [aria-checked=true]') ? 'checked' : '';
  return lent.valueOf(field, 'textbox');
}

function describe(field: Element): FieldValue {
  const isHidden = !field.checkVisibility() && !field.matches('[type=file], [type=checkbox], [type=radio], select');
  const key = realAttributeOf(field, 'name');
  const name = isHidden ? key : lent.identify(field).name || key;
  const isSecret = lent.isSecret(field) || /cc-csc|one-time-code/.test(realAttributeOf(field, 'autocomplete'));
  return { name, value: valueOf(field), isSecret, isHidden };
}
