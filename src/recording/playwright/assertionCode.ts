import type { RunCheck, RunStep } from '../../store/runFormat';
import { describeStep } from '../describeStep';
import { placePattern } from '../placePattern';
import { argumentsCode, comment, objectCode, patternLiteral, textCode } from './literals';
import type { Scene } from './variables';

/** Playwright's own limit for an assertion. */
const DEFAULT_TIMEOUT_MS = 5000;
const MATCHERS: Record<RunCheck['is'], string> = {
  visible: 'toBeVisible',
  hidden: 'toBeHidden',
  checked: 'toBeChecked',
  unchecked: 'not.toBeChecked',
  enabled: 'toBeEnabled',
  disabled: 'toBeDisabled',
  value: 'toHaveValue',
  text: 'toHaveText',
};

export function checkCode(subject: string, { is, value = '' }: Pick<RunCheck, 'is' | 'value'>, step: RunStep): string {
  const expected = is === 'value' || is === 'text' ? textCode(value) : undefined;
  const options = objectCode({ timeout: timeoutCode(step) });
  return `await expect(${subject}).${MATCHERS[is]}(${argumentsCode(expected, options)});`;
}

export function urlCode(place: string, page: string, baseUrl: string | undefined): string {
  const own = baseUrl && place.startsWith(`${baseUrl}/`) ? place.slice(baseUrl.length) : place;
  // On its own, a lone slash would match the end of any folder.
  const pattern = own.startsWith('/#') || own === '/' ? `^\\w+:\\/\\/[^/]+${placePattern(own)}` : placePattern(own);
  return `await expect(${page}).toHaveURL(${patternLiteral(pattern)});`;
}

/** A wait or an assert step. One for a text anywhere on the page is among the step's checks, as a locator. */
export function expectationCode(step: RunStep, { page, locator }: Scene): string[] {
  const { target, expect, value } = step;
  const timeout = timeoutCode(step);
  if (expect === 'url' && value !== undefined) {
    const test = `(url) => url.href.includes(${textCode(value)})`;
    return [`await expect(${page}).toHaveURL(${argumentsCode(test, objectCode({ timeout }))});`];
  }
  if (!target) {
    const isCovered = value === undefined || step.checks !== undefined;
    return isCovered ? [] : [comment(`No locator finds the text of this step: ${describeStep(step)}`)];
  }
  const subject = locator(target);
  if (value === undefined) return [checkCode(subject, { is: expect === 'gone' ? 'hidden' : 'visible' }, step)];
  if (expect !== 'value') {
    const matcher = expect === 'gone' ? 'not.toContainText' : 'toContainText';
    const options = objectCode({ ignoreCase: 'true', timeout });
    return [`await expect(${subject}).${matcher}(${argumentsCode(textCode(value), options)});`];
  }
  if (step.way === 'native') return [checkCode(`${subject}.locator('option:checked')`, { is: 'text', value }, step)];
  const state = value === 'true' ? 'checked' : value === 'false' ? 'unchecked' : 'value';
  return [checkCode(subject, { is: state, value }, step)];
}

/** A step that was slow in the run gets three times as long. */
function timeoutCode({ ms = 0 }: RunStep): string | undefined {
  return ms > DEFAULT_TIMEOUT_MS / 2 ? `${Math.ceil((3 * ms) / 1000)}_000` : undefined;
}
