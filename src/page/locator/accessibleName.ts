import { UNKNOWN_PART } from '../../protocol/volatileText';
import { childrenOf } from '../flatTree';
import { labellersOf, labelsOf } from '../names';

// The accessible name, by https://www.w3.org/TR/accname-1.2/ as Playwright follows it. A snapshot's names are others:
// they borrow nearby text, and leave out what a person cannot see.

const NAMED_BY_CONTENT = new Set([
  ...['button', 'checkbox', 'gridcell', 'heading', 'link', 'menuitem', 'menuitemcheckbox', 'menuitemradio'],
  ...['option', 'radio', 'row', 'switch', 'tab', 'tooltip', 'treeitem'],
]);
const BUTTON_DEFAULTS: Record<string, string | undefined> = { submit: 'Submit', reset: 'Reset', button: '' };
const WITHOUT_TEXT = 'script, style, noscript, template';
const HOLDS_VALUE =
  'textarea, select, input:not([type=checkbox], [type=radio], [type=hidden]), [role=textbox], [role=combobox]';
const MAX_NODES = 300;

interface Walk {
  named: Element;
  /** What is hidden is named by all that it holds. */
  readsHidden: boolean;
  nodesLeft: number;
}

export function normalise(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function accessibleName(element: Element, role: string): string {
  const textOf = (source: Element): string =>
    contentOf(source, { named: element, readsHidden: !source.checkVisibility(), nodesLeft: MAX_NODES });
  const partOf = (source: Element): string => source.getAttribute('aria-label')?.trim() || textOf(source);
  const labels = labelsOf(element);
  const sources = [
    () => labellersOf(element).map(partOf).join(' '),
    () => element.getAttribute('aria-label'),
    () => (element instanceof HTMLInputElement && element.type in BUTTON_DEFAULTS ? buttonText(element) : ''),
    () => labels.map(partOf).join(' '),
    () => element.getAttribute('alt'),
    () => [...element.querySelectorAll(':scope > :is(legend, caption, title)')].slice(0, 1).map(textOf).join(''),
    () => (NAMED_BY_CONTENT.has(role) && !(element instanceof HTMLInputElement) ? textOf(element) : ''),
    () => element.getAttribute('title'),
    () => (labels.length === 0 && element.matches('input, textarea') ? element.getAttribute('placeholder') : ''),
  ];
  for (const source of sources) {
    const name = normalise(source() ?? '');
    if (name) return name;
  }
  return '';
}

function buttonText(input: HTMLInputElement): string {
  return input.value.trim() || (BUTTON_DEFAULTS[input.type] ?? '');
}

function contentOf(element: Element, walk: Walk): string {
  let text = generatedText(element, '::before');
  for (const child of childrenOf(element)) {
    if (walk.nodesLeft-- <= 0) return text + UNKNOWN_PART;
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element && child !== walk.named) text += innerName(child, walk);
  }
  return text + generatedText(element, '::after');
}

function innerName(element: Element, walk: Walk): string {
  if (element.matches(WITHOUT_TEXT)) return '';
  const { display, visibility } = getComputedStyle(element);
  const gap = display !== 'inline' || element.localName === 'br' ? ' ' : '';
  const isHidden = display === 'none' || visibility !== 'visible' || element.getAttribute('aria-hidden') === 'true';
  if (isHidden && !walk.readsHidden) return gap;
  if (element.matches(HOLDS_VALUE) || element.hasAttribute('aria-labelledby')) return UNKNOWN_PART;
  const own = element.getAttribute('aria-label')?.trim() || element.getAttribute('alt')?.trim();
  const content = own || contentOf(element, walk);
  return gap + (content.trim() ? content : (element.getAttribute('title') ?? content)) + gap;
}

function generatedText(element: Element, pseudo: string): string {
  const { content, display } = getComputedStyle(element, pseudo);
  if (content === 'none' || content === 'normal' || display === 'none') return '';
  const text = /^"([^"\\]*)"$/.exec(content)?.[1] ?? UNKNOWN_PART;
  return display === 'inline' ? text : ` ${text} `;
}
