import type { Point } from '../protocol/pageApi';
import { shorten } from '../protocol/shorten';
import type { RunCheck, RunLocator, RunRequest, RunStep, RunText } from '../store/runFormat';
import { shownText } from './playable';

const MAX_QUOTE_LENGTH = 100;

/** Such as `click button "Delete" in row "Order 7"`. */
export function describeStep(step: RunStep): string {
  const { action, target, position, to, toPosition, value, expect, settings } = step;
  const isBare = /^(navigate|press|scroll|dialog|click|dblclick)$/.test(action);
  const words = [
    action,
    describePlace(target, position),
    expect,
    value !== undefined && (isBare ? shorten(shownText(value), 3 * MAX_QUOTE_LENGTH) : quote(value)),
    action === 'drag' && `to ${describePlace(to, toPosition)}`,
    ...Object.entries<object | string | boolean | undefined>(settings ?? {}).map(([name, setting]) =>
      typeof setting === 'object' ? name : setting !== undefined && `${name}=${String(setting)}`,
    ),
  ];
  return words.filter(Boolean).join(' ');
}

export function describeLocator(locator: RunLocator): string {
  const links = locator.map(({ role, name, label, placeholder, testId, text, css, hasText, nth, frame }) => {
    const own = name ?? label ?? placeholder ?? testId ?? text;
    const kind = role ?? (css ? shownText(css) : testId ? 'test id' : text ? 'text' : 'field');
    const texts = [own, hasText].flatMap((part) => (part === undefined ? [] : [quote(part)]));
    return [frame && 'frame', kind, ...texts, nth !== undefined && `#${nth + 1}`].filter(Boolean).join(' ');
  });
  return links.reverse().join(' in ');
}

export function describeBrokenCheck({ target, is, value = '' }: RunCheck): string {
  const subject = describeLocator(target);
  if (is === 'hidden') return `${subject} still shows`;
  if (is === 'visible') return `${subject} does not show`;
  return is === 'value' || is === 'text' ? `${subject} does not hold ${quote(value)}` : `${subject} is not ${is}`;
}

export function describeRequest({ method, url }: RunRequest): string {
  return `${method} ${shorten(URL.parse(url)?.pathname ?? url, MAX_QUOTE_LENGTH)}`;
}

export function describeStatus(status: number): string {
  return status === 0 ? 'no answer' : String(status);
}

export function hasFailed({ status }: RunRequest): boolean {
  return status === 0 || status >= 400;
}

export function quote(text: RunText): string {
  return JSON.stringify(shorten(shownText(text), MAX_QUOTE_LENGTH));
}

function describePlace(locator: RunLocator | undefined, point: Point | undefined): string {
  return [locator && describeLocator(locator), point && `at ${point.x},${point.y}`].filter(Boolean).join(' ');
}
