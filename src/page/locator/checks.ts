import type { Check, CheckState, FoundCheck, FoundQuery } from '../../protocol/locator';
import type { ElementId } from '../../protocol/pageApi';
import { steadyPart } from '../../protocol/volatileText';
import { closestWhere } from '../flatTree';
import { elementOf } from '../registry';
import { checkedOf, isDisabled, isSecret } from '../states';
import { accessibleName, normalise } from './accessibleName';
import { isVisible, standardRoleOf } from './ariaRole';
import { locatorOf } from './locatorOf';
import { elementText, find } from './matching';
import { byId, byTestId, byText } from './ownQueries';

const MAX_HOLDERS = 20;
const MAX_REMEMBERED = 1000;
const KNOWN_BY_ROLE = 'h1, h2, h3, h4, h5, h6, [role=heading], button, [role=button], a[href], [role=tab]';
const LIVE_REGION = '[role=status], [role=alert], [aria-live=polite], [aria-live=assertive]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

// What has gone from the page can no longer be asked what it was.
const toasts = new Set<string>();
const dialogs = new Map<ElementId, FoundQuery[]>();

export function holds({ target, is, value = '' }: Check): boolean {
  const found = find(target, MAX_HOLDERS);
  if (is === 'hidden') return !found.some(isVisible);
  const [element] = found;
  return element !== undefined && found.length === 1 && hasState(element, is, value);
}

export function checkOfText(text: string, is: 'visible' | 'hidden', wasElsewhere: boolean): FoundCheck | null {
  const [query] = byText('text', text);
  if (!query?.text) return null;
  const holders = find([query], MAX_HOLDERS);
  const shown = holders.filter(isVisible);
  if (is === 'hidden') {
    if (shown.length > 0 || toasts.has(text)) return null;
    // An assertion fails at once if its locator finds several elements, even hidden ones.
    const visible = holders.length > (wasElsewhere ? 0 : 1) || undefined;
    return { target: [{ ...query, visible, nth: wasElsewhere ? 0 : undefined }], is };
  }

  const wanted = query.text.toLowerCase();
  const holder = shown.find((element) => textOf(element).toLowerCase() === wanted) ?? shown[0];
  if (!holder) return null;
  const own = textOf(holder).toLowerCase() === wanted ? textOf(holder) : undefined;
  const queries = [...queriesFor(holder, query, own), { ...query, visible: true }, { ...query, visible: true, nth: 0 }];
  // A text that was part of another would pass before the step has had its effect.
  const telling = queries.filter(({ exact }) => exact === true || !wasElsewhere);
  if (isToast(holder) && toasts.size < MAX_REMEMBERED) {
    toasts.add(text);
    // A test is faster than its run, so the toast of an earlier step may still be there.
    return telling.map((found) => ({ target: [{ ...found, nth: 0 }], is })).find(holds) ?? null;
  }
  // A bare number says little without the name of its place.
  const places = own && !/\p{L}{2}/u.test(own) ? [...byTestId(holder), ...byId(holder)] : [];
  const candidates: FoundCheck[] = [
    ...places.map((place): FoundCheck => ({ target: [place], is: 'text', value: own })),
    ...telling.map((found) => ({ target: [found], is })),
  ];
  return candidates.find(holds) ?? null;
}

export function checkOfControl(id: ElementId, is: CheckState): FoundCheck | null {
  const check = is === 'hidden' ? checkOfClosed(id) : checkOfState(id, is);
  if (!check || !holds(check)) return null;
  const isDialog = check.target.at(-1)?.role?.endsWith('dialog');
  if (isDialog && dialogs.size < MAX_REMEMBERED) dialogs.set(id, check.target);
  return check;
}

function checkOfClosed(id: ElementId): FoundCheck | undefined {
  const target = dialogs.get(id);
  return target && { target, is: 'hidden' };
}

function checkOfState(id: ElementId, is: CheckState): FoundCheck | undefined {
  const element = elementOf(id);
  if (!element || (is === 'value' && (!isNativeField(element) || isSecret(element)))) return undefined;
  const value = is === 'value' && isNativeField(element) ? element.value : undefined;
  if (value && steadyPart(value) !== value) return undefined;
  const target = hasState(element, is, value ?? '') ? locatorOf(element) : undefined;
  // A check by position would fail on a page that is as good.
  return target?.every(({ nth }) => nth === undefined) ? { target, is, value } : undefined;
}

/** `own` is the holder's text, if the query has all of it. */
function queriesFor(holder: Element, query: FoundQuery, own: string | undefined): FoundQuery[] {
  const named = holder.closest(KNOWN_BY_ROLE);
  const role = named && standardRoleOf(named);
  const byRole = named && role ? byText('name', accessibleName(named, role), { role }) : [];
  // A name that stays the same as the text changes, such as an aria-label, says nothing of it.
  const wanted = query.text?.toLowerCase() ?? '';
  const asNamed = byRole.filter(({ name }) => name?.toLowerCase().includes(wanted));
  if (own === undefined) return [...asNamed, query];
  const loose = { ...query, text: own };
  const exact = { ...loose, exact: true };
  // "3 items" is also found in "13 items".
  return /^\d|\d$/.test(own) ? [...asNamed.toReversed(), exact] : [...asNamed, loose, exact];
}

/** A message that floats over the page, and will go by itself. */
function isToast(holder: Element): boolean {
  if (!holder.closest(LIVE_REGION) || holder.closest(DIALOG)) return false;
  return closestWhere(holder, (outer) => getComputedStyle(outer).position === 'fixed') !== undefined;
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
