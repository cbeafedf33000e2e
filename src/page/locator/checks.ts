import type { Check, CheckState, FoundCheck, FoundQuery } from '../../protocol/locator';
import type { ElementId } from '../../protocol/pageApi';
import { steadyPart } from '../../protocol/volatileText';
import { elementOf } from '../registry';
import { checkedOf, isDisabled, isSecret } from '../states';
import { accessibleName, normalise } from './accessibleName';
import { isVisible, standardRoleOf } from './ariaRole';
import { locatorOf } from './locatorOf';
import { elementText, find } from './matching';
import { byId, byTestId, byText } from './ownQueries';

const MAX_HOLDERS = 20;

export function holds({ target, is, value = '' }: Check): boolean {
  const found = find(target, MAX_HOLDERS);
  if (is === 'hidden') return !found.some(isVisible);
  const [element] = found;
  return element !== undefined && found.length === 1 && hasState(element, is, value);
}

export function checkOfText(text: string, is: 'visible' | 'hidden'): FoundCheck | null {
  const [query] = byText('text', text);
  if (!query?.text) return null;
  const holders = find([query], MAX_HOLDERS);
  const shown = holders.filter(isVisible);
  // An assertion fails if its locator finds several elements, even hidden ones.
  const onlyShown = { ...query, visible: true };
  if (is === 'hidden') return shown.length > 0 ? null : { target: [holders.length > 1 ? onlyShown : query], is };

  const wanted = query.text.toLowerCase();
  const holder = shown.find((element) => textOf(element).toLowerCase() === wanted) ?? shown[0];
  if (!holder) return null;
  const own = textOf(holder);
  const isWhole = own.toLowerCase() === wanted;
  // A bare number says little without the name of its place.
  const places = isWhole && !/\p{L}{2}/u.test(own) ? [...byTestId(holder), ...byId(holder)] : [];
  const candidates: FoundCheck[] = [
    ...places.map((place): FoundCheck => ({ target: [place], is: 'text', value: own })),
    ...queriesFor(holder, query, isWhole ? own : undefined).map((found) => ({ target: [found], is })),
    { target: [onlyShown], is },
  ];
  return candidates.find(holds) ?? null;
}

export function checkOfControl(id: ElementId, is: CheckState): FoundCheck | null {
  const element = elementOf(id);
  if (!element || (is === 'value' && (!isNativeField(element) || isSecret(element)))) return null;
  const value = is === 'value' && isNativeField(element) ? element.value : undefined;
  if (value && steadyPart(value) !== value) return null;
  const target = hasState(element, is, value ?? '') ? locatorOf(element) : undefined;
  // A check by position would fail on a page that is as good.
  if (!target || target.some(({ nth }) => nth !== undefined)) return null;
  const check = { target, is, value };
  return holds(check) ? check : null;
}

function queriesFor(holder: Element, query: FoundQuery, own: string | undefined): FoundQuery[] {
  const heading = holder.closest('h1, h2, h3, h4, h5, h6, [role=heading]');
  const role = heading && standardRoleOf(heading);
  const asHeading = heading && role === 'heading' ? byText('name', accessibleName(heading, role), { role }) : [];
  if (own === undefined) return [...asHeading, query];
  const loose = { ...query, text: own };
  const exact = { ...loose, exact: true };
  // "3 items" is also found in "13 items".
  return /^\d|\d$/.test(own) ? [...asHeading.toReversed(), exact] : [...asHeading, loose, exact];
}

function hasState(element: Element, is: CheckState, value: string): boolean {
  const toggle = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  switch (is) {
    case 'visible':
    case 'hidden':
      return isVisible(element) === (is === 'visible');
    case 'checked':
    case 'unchecked':
      return checkedOf(toggle) === (is === 'checked');
    case 'enabled':
    case 'disabled':
      return isDisabled(toggle) === (is === 'disabled');
    case 'value':
      return isNativeField(element) && !isSecret(element) && element.value === value;
    case 'text':
      return textOf(element) === normalise(value);
  }
}

function textOf(element: Element): string {
  return normalise(elementText(element));
}

function isNativeField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type !== 'file');
}
