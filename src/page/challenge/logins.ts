import type { ChallengeKind } from '../../protocol/challenge';
import { closestWhere } from '../flatTree';
import { isTextEntry } from '../typedFields';
import { shown, type Outline } from './outline';

const CODE_NAME = /(^|[^a-z])(t?otp|2fa|mfa)([^a-z]|$)|(one.?time|verification|two.?factor|auth\w*|sms).?(pass)?code/i;
const SIGN_IN = /\b(sign|log) ?(in|on)\b/i;
const MIN_CODE_BOXES = 4;
/** A few lines beside a form make no page of their own. */
const MAX_PROSE_BESIDE_FORM = 200;

/** The login or code that a page with little else on it asks for. */
export function findLoginPage({ prose, inputs }: Outline): ChallengeKind | undefined {
  const hasOwnContent = prose.length > MAX_PROSE_BESIDE_FORM;
  const headings = [document.title, ...shown('h1, h2').map(({ textContent }) => textContent)].join(' ');
  const isAside = (input: HTMLInputElement): boolean => {
    if (input.closest('header, [role=banner]')) return hasOwnContent || !SIGN_IN.test(headings);
    return hasOwnContent && isInCorner(input);
  };
  const central = inputs.filter((input) => !isAside(input));
  return kindOf(central, headings);
}

/** The same in a dialog that keeps a longer page from being used. */
export function findLoginDialog(): ChallengeKind | undefined {
  const fields = shown('input[type=password], input[autocomplete=one-time-code]');
  const layer = fields.map((field) => closestWhere(field, isOverPage)).find(Boolean);
  return layer && kindOf([...layer.querySelectorAll('input')], '');
}

function kindOf(inputs: HTMLInputElement[], headings: string): ChallengeKind | undefined {
  const fields = inputs.filter((input) => isTextEntry(input) && input.checkVisibility());
  const boxes = fields.filter(({ maxLength }) => maxLength === 1);
  if (boxes.length >= MIN_CODE_BOXES || (fields.length <= 2 && fields.some(isForCode))) return 'one_time_code';
  const passwords = fields.filter(({ type }) => type === 'password');
  // Choosing a password is no login, and nor is a long form that has one among its fields.
  const isChoosing = passwords.length > 1 || passwords.some(({ autocomplete }) => autocomplete === 'new-password');
  if (passwords.length > 0) return isChoosing || fields.length > 3 ? undefined : 'login';
  const asksWho = fields.some(({ type, autocomplete }) => type === 'email' || autocomplete.includes('username'));
  return asksWho && fields.length === 1 && SIGN_IN.test(headings) ? 'login' : undefined;
}

function isForCode({ autocomplete, name, id, ariaLabel, labels }: HTMLInputElement): boolean {
  const names = [name, id, ariaLabel, labels?.[0]?.textContent];
  return autocomplete === 'one-time-code' || names.some((text) => CODE_NAME.test(text ?? ''));
}

function isInCorner(input: HTMLInputElement): boolean {
  const { left, right, top } = input.getBoundingClientRect();
  const isAtSide = right < innerWidth / 4 || left > (innerWidth * 2) / 3;
  return isAtSide && top + scrollY < innerHeight / 6;
}

function isOverPage(element: Element): boolean {
  if (element.matches(':modal, [aria-modal=true]')) return true;
  if (getComputedStyle(element).position !== 'fixed') return false;
  const { width, height } = element.getBoundingClientRect();
  // An app's whole layout may be fixed too, and then the page's content is inside it.
  return width * height > innerWidth * innerHeight * 0.9 && !element.querySelector('main, article, nav');
}
