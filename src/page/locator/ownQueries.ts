import type { FoundQuery, Query } from '../../protocol/locator';
import { isVolatile, steadyPart } from '../../protocol/volatileText';
import { accessibleName, normalise } from './accessibleName';
import { standardRoleOf } from './ariaRole';
import { elementText, labelTextsOf } from './matching';

/** Such a field has no role of its own in the standard, so people know it by its label. */
const KNOWN_BY_LABEL =
  'input:is([type=password], [type=file], [type=color], [type*=date], [type=time], [type=month], [type=week])';
const FIELDS = 'input, textarea, select, [contenteditable]';
/** Frameworks number their ids, and hash their class names. */
const GENERATED = /\d{2}|[-_]\d+$|^(?:ember|ext-|mui-|radix-|css-|sc-|jsx-|svelte-|ng-|_)|__\w{5}$/;
const STATE_CLASS = /active|hover|focus|select|open|current|disabled|checked|dirty|touched|valid|editing|completed/;
const MAX_TEXT_LENGTH = 2000;

/** The queries for a text, the lenient one first. */
export function byText(
  key: 'name' | 'label' | 'placeholder' | 'text' | 'hasText',
  raw: string,
  base: Query = {},
): FoundQuery[] {
  const whole = normalise(raw);
  const part = steadyPart(whole);
  if (!whole) return [];
  if (part === whole) return [false, true].map((exact) => ({ ...base, [key]: whole, ...(exact && { exact }) }));
  return part ? [{ ...base, [key]: part, whole }] : [];
}

/** The ways in which a person would name the element, best first. */
export function namingQueries(element: Element): FoundQuery[] {
  const role = standardRoleOf(element);
  const name = role ? accessibleName(element, role) : '';
  const placeholder = element.getAttribute('placeholder') ?? '';
  const [label = ''] = labelTextsOf(element);
  const isByRole = role && !element.matches(KNOWN_BY_LABEL) && (label || name !== normalise(placeholder));
  const byRole = isByRole ? byText('name', name, { role }) : [];
  const hasOwnText = byRole.length === 0 && !element.matches(FIELDS) && element.textContent.length < MAX_TEXT_LENGTH;
  return [
    ...byRole,
    ...(byRole.length === 0 ? byText('label', label) : []),
    ...byText('placeholder', placeholder),
    ...byTestId(element),
    ...(hasOwnText ? byText('text', elementText(element)) : []),
  ];
}

export function byTestId(element: Element): Query[] {
  const testId = element.getAttribute('data-testid');
  return testId && !isVolatile(testId) ? [{ testId }] : [];
}

export function byRoleAlone(element: Element): Query[] {
  const role = standardRoleOf(element);
  return role && !element.matches(KNOWN_BY_LABEL) ? [{ role }] : [];
}

export function byId(element: Element): Query[] {
  const id = element.getAttribute('id') ?? '';
  return isChosenName(id) ? [{ css: `#${id}` }] : [];
}

/** By what the markup says of it, where a person has no word for it. */
export function markupQueries(element: Element): Query[] {
  const tag = CSS.escape(element.localName);
  const attributes = ['data-test', 'data-cy', 'name', 'title', 'alt', 'type'].flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    return /^[\p{L}\d .[\]_-]{1,60}$/u.test(value) && !isVolatile(value) ? [{ css: `${tag}[${name}="${value}"]` }] : [];
  });
  return [...byId(element), ...attributes, ...byClass(element), { css: tag }];
}

export function byClass(element: Element): Query[] {
  const classes = [...element.classList].filter((name) => isChosenName(name) && !STATE_CLASS.test(name));
  return classes.slice(0, 2).map((name) => ({ css: `.${name}` }));
}

function isChosenName(name: string): boolean {
  return /^[a-z][\w-]{0,60}$/i.test(name) && !GENERATED.test(name) && !isVolatile(name);
}
