import type { RunCheck, RunStep } from '../../store/runFormat';
import { describeStep } from '../describeStep';
import { placePattern } from '../placePattern';
import { shownText } from '../playable';
import { argumentsCode, comment, locatorCode, objectCode, patternLiteral, stringLiteral, textCode } from './literals';

/** Playwright's own limit for an assertion. */
const DEFAULT_TIMEOUT_MS = 5000;
const MATCHERS: Record<RunCheck['is'], string> = {
  ...{ visible: 'toBeVisible', hidden: 'toBeHidden', checked: 'toBeChecked', unchecked: 'not.toBeChecked' },
  ...{ enabled: 'toBeEnabled', disabled: 'toBeDisabled', value: 'toHaveValue', text: 'toHaveText' },
};

export function checkCode({ target, is, value = '' }: RunCheck, page: string, step: RunStep): string {
  const expected = is === 'value' || is === 'text' ? textCode(value) : undefined;
  const options = objectCode({ timeout: timeoutCode(step) });
  return `await expect(${locatorCode(page, target)}).${MATCHERS[is]}(${argumentsCode(expected, options)});`;
}

export function urlCode(place: string, page: string, baseUrl: string | undefined): string {
  const own = baseUrl && place.startsWith(`${baseUrl}/`) ? place.slice(baseUrl.length) : place;
  // On its own, a lone slash would match the end of any folder.
  const pattern = own.startsWith('/#') || own === '/' ? `^\\w+:\\/\\/[^/]+${placePattern(own)}` : placePattern(own);
  return `await expect(${page}).toHaveURL(${patternLiteral(pattern)});`;
}

/** A wait or an assert step. One for a text anywhere on the page is among the step's checks, as a locator. */
export function expectationCode(step: RunStep, page: string): string[] {
  const { target, expect, value } = step;
  const timeout = timeoutCode(step);
  if (expect === 'url' && value !== undefined) {
    return [
      `await expect(${page}).toHaveURL(${argumentsCode(`(url) => url.href.includes(${textCode(value)})`, objectCode({ timeout }))});`,
    ];
  }
  if (!target) {
    return value === undefined || step.checks
      ? []
      : [comment(`No locator finds the text of this step: ${describeStep(step)}`)];
  }
  const subject = `expect(${locatorCode(page, target)})`;
  if (value === undefined) return [checkCode({ target, is: expect === 'gone' ? 'hidden' : 'visible' }, page, step)];
  if (expect !== 'value') {
    const options = objectCode({ ignoreCase: 'true', timeout });
    return [
      `await ${subject}.${expect === 'gone' ? 'not.' : ''}toContainText(${argumentsCode(textCode(value), options)});`,
    ];
  }
  const text = shownText(value);
  if (step.way === 'native') {
    return [`await expect(${locatorCode(page, target)}.locator('option:checked')).toHaveText(${stringLiteral(text)});`];
  }
  const state = text === 'true' ? 'checked' : text === 'false' ? 'unchecked' : 'value';
  return [checkCode({ target, is: state, value }, page, step)];
}

/** A step that was slow in the run gets three times as long. */
function timeoutCode({ ms = 0 }: RunStep): string | undefined {
  return ms > DEFAULT_TIMEOUT_MS / 2 ? `${Math.ceil((3 * ms) / 1000)}_000` : undefined;
}
