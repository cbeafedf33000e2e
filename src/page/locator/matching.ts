import { escapeRegExp } from '../../protocol/escapeRegExp';
import type { Locator, Query } from '../../protocol/locator';
import { knownShadowRoots } from '../activity';
import { isClobbered, realChildrenOf } from '../clobbering';
import { isWithin } from '../flatTree';
import { labellersOf, labelsOf } from '../names';
import { Refusal } from '../refusal';
import { accessibleName, normalise } from './accessibleName';
import { isHiddenFromAria, isVisible, selectorOfRole, standardRoleOf } from './ariaRole';

// Finds what Playwright would find for a locator. It runs before every step, so it searches natively, computes a name
// only for an element that may have it, and stops as soon as the answer is known.

type Root = Document | ShadowRoot | Element;
type TextTest = (text: string) => boolean;

const WITHOUT_TEXT = new Set(['script', 'style', 'noscript', 'head']);
const NAMED_UNSEEN = '[aria-label], [aria-labelledby], [title], [alt], slot';
const LABELLED = 'input, select, textarea, button, [aria-label], [aria-labelledby]';
const TEXT_BUTTONS = 'input[type=submit], input[type=button]';

/** At most `limit` elements. With `seesHidden`, a role also finds the elements that are hidden. */
export function find(locator: Locator, limit: number, seesHidden = false): Element[] {
  let scopes: Root[] = [document];
  let found: Element[] = [];
  for (const [index, query] of locator.entries()) {
    const wanted = query.nth === undefined ? (index === locator.length - 1 ? limit : Infinity) : query.nth + 1;
    const matches = new Set<Element>();
    for (const element of matchesIn(scopes, query, seesHidden)) {
      if (matches.add(element).size >= wanted) break;
    }
    found = [...matches].slice(query.nth ?? 0);
    scopes = found;
  }
  return found;
}

/** The text that Playwright reads in an element, shown or not. */
export function elementText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element || node instanceof ShadowRoot)) return '';
  if (isClobbered(node) || node instanceof ShadowRoot) return realChildrenOf(node).map(elementText).join('');
  if (WITHOUT_TEXT.has(node.localName)) return '';
  if (node instanceof HTMLInputElement) return node.matches(TEXT_BUTTONS) ? node.value : '';
  return realChildrenOf(node).map(elementText).join('') + (node.shadowRoot ? elementText(node.shadowRoot) : '');
}

export function labelTextsOf(element: Element): string[] {
  const labellers = labellersOf(element);
  const own = element.getAttribute('aria-label');
  if (labellers.length === 0 && own?.trim()) return [own];
  return (labellers.length > 0 ? labellers : labelsOf(element)).map(elementText);
}

function* matchesIn(scopes: Root[], query: Query, seesHidden: boolean): Generator<Element> {
  const { hasText, exact, visible } = query;
  const holdsText = hasText === undefined ? undefined : textFilter(hasText, exact);
  for (const root of scopes.flatMap(rootsIn)) {
    for (const element of candidatesIn(root, query, seesHidden, holdsText)) {
      if (!visible || isVisible(element)) yield element;
    }
  }
}

function* candidatesIn(
  root: Root,
  query: Query,
  seesHidden: boolean,
  holdsText: ((element: Element) => boolean) | undefined,
): Generator<Element> {
  if (query.text !== undefined) {
    yield* holdersOf(root, query.text, query.exact).filter(holdsText ?? (() => true));
    return;
  }
  const [selector, accepts] = searchFor(query, seesHidden);
  for (const element of select(root, selector)) {
    if (!isClobbered(element) && (!holdsText || holdsText(element)) && accepts(element)) yield element;
  }
}

function searchFor(query: Query, seesHidden: boolean): [string, (element: Element) => boolean] {
  const { role, name, label, placeholder, testId, css = '*', exact } = query;
  if (role !== undefined) {
    const mayHaveName = name === undefined ? undefined : namePrefilter(name);
    const isName = name === undefined ? undefined : textTest(name, exact);
    const accepts = (element: Element): boolean =>
      (!mayHaveName || mayHaveName(element)) &&
      standardRoleOf(element) === role &&
      (seesHidden || !isHiddenFromAria(element)) &&
      (!isName || isName(accessibleName(element, role)));
    return [selectorOfRole(role), accepts];
  }
  if (label !== undefined) {
    const isLabel = textTest(label, exact);
    return [LABELLED, (element) => labelTextsOf(element).some(isLabel)];
  }
  if (placeholder !== undefined) {
    const isPlaceholder = textTest(placeholder, exact);
    return ['[placeholder]', (element) => isPlaceholder(element.getAttribute('placeholder') ?? '')];
  }
  return [testId === undefined ? css : `[data-testid="${CSS.escape(testId)}"]`, () => true];
}

function select(root: Root, selector: string): Iterable<Element> {
  try {
    return root.querySelectorAll(selector);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new Refusal('invalid_input', `${JSON.stringify(selector)} is not a CSS selector. Mend the run's file.`);
  }
}

/** Playwright looks into open shadow roots. */
function rootsIn(scope: Root): Root[] {
  const inside = knownShadowRoots().filter(
    ({ mode, host }) => mode === 'open' && host.isConnected && (!(scope instanceof Element) || isWithin(host, scope)),
  );
  return [scope, ...inside];
}

function textTest(wanted: string, exact = false): TextTest {
  const whole = normalise(wanted);
  const part = whole.toLowerCase();
  return exact ? (text) => normalise(text) === whole : (text) => normalise(text).toLowerCase().includes(part);
}

/** It finds the text in raw `textContent`, which is much faster to get than a tidy text. */
function rawPattern(text: string): RegExp {
  const escaped = escapeRegExp(normalise(text));
  return new RegExp(escaped.replaceAll(' ', String.raw`\s*`), 'i');
}

/** False only for an element that cannot have the name. A name's words may come from different elements. */
function namePrefilter(name: string): (element: Element) => boolean {
  const words = (name.match(/[\p{L}\p{N}]+/gu) ?? []).map(rawPattern);
  const hasWords = (text: string): boolean => words.every((word) => word.test(text));
  return (element) => {
    const text = element.textContent;
    if (hasWords(text) || element.shadowRoot || element.matches(NAMED_UNSEEN)) return true;
    if (element.firstElementChild && element.querySelector(NAMED_UNSEEN)) return true;
    const labels = labelsOf(element);
    if (labels.length === 0) return !text.trim();
    return (
      hasWords(labels.map((label) => label.textContent).join()) ||
      labels.some((label) => label.querySelector(NAMED_UNSEEN))
    );
  };
}

function textFilter(text: string, exact = false): (element: Element) => boolean {
  const raw = rawPattern(text);
  const hasText = textTest(text);
  return (element) => {
    const mayHold = raw.test(element.textContent) || element.shadowRoot !== null;
    if (!mayHold) return false;
    return exact
      ? rootsIn(element).some((root) => holdersOf(root, text, true).length > 0)
      : hasText(elementText(element));
  };
}

/** The innermost elements that have the text. */
function holdersOf(root: Root, text: string, exact = false): Element[] {
  const raw = rawPattern(text);
  const hasText = textTest(text, exact);
  const holders: Element[] = [];
  const search = (parent: Root): void => {
    for (const child of childElements(parent)) {
      if (isClobbered(child)) search(child);
      else if (!WITHOUT_TEXT.has(child.localName) && raw.test(child.textContent)) {
        const before = holders.length;
        search(child);
        if (holders.length === before && hasText(elementText(child))) holders.push(child);
      }
    }
  };
  search(root);
  return [...holders, ...[...root.querySelectorAll(TEXT_BUTTONS)].filter((button) => hasText(elementText(button)))];
}

function childElements(parent: Root): Element[] {
  const children: Element[] = [];
  if (isClobbered(parent)) return realChildrenOf(parent).filter((child) => child instanceof Element);
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (isClobbered(child)) return realChildrenOf(parent).filter((node) => node instanceof Element);
    children.push(child);
  }
  return children;
}
