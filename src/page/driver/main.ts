import { lent } from '../joined/lent';
import { hyphenated } from '../text';
import { find } from './find';
import { bringIntoView, centreOf, chooseOption, clear, clickPoint, focusForKeys, pickColour } from './interact';
import { DriverFailure, exchange } from './packing';
import { isDisplayed, visibleText } from './shown';

// The WebDriver bundle. It joins the page script in a document's isolated world.

const BOOLEAN_ATTRIBUTES =
  /^(allowfullscreen|async|autofocus|autoplay|checked|controls|default|defer|disabled|formnovalidate|hidden|inert|ismap|itemscope|loop|multiple|muted|nomodule|novalidate|open|playsinline|readonly|required|reversed|selected)$/i;

function idOf(element: Element): number {
  return lent.idFor(element, lent.identify(element));
}

const api = {
  ...{ find, isDisplayed, visibleText, centreOf, bringIntoView, clickPoint, chooseOption, clear, focusForKeys },
  pickColour,
  activeElement: () => document.activeElement,
  title: () => document.title,
  source: () => document.documentElement.outerHTML,
  address: () => document.URL,
  viewport: () => ({ width: innerWidth, height: innerHeight }),
  tagName: (element: Element) => (element instanceof HTMLElement ? element.tagName.toLowerCase() : element.tagName),
  isSelected: (element: Element) => element.matches(':checked'),
  isHovered: (element: Element) => element.matches(':hover'),
  isEnabled: (element: Element) => !element.matches(':disabled'),
  attribute(element: Element, name: string) {
    const value = element.getAttribute(name);
    return value !== null && BOOLEAN_ATTRIBUTES.test(name) ? 'true' : value;
  },
  cssValue(element: Element, name: string) {
    const value = getComputedStyle(element).getPropertyValue(hyphenated(name));
    // As chromedriver writes colours, which suites compare with.
    return /color$/i.test(name) ? value.replace(/^rgb\((.*)\)$/, 'rgba($1, 1)') : value;
  },
  rect(element: Element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + scrollX, y: y + scrollY, width, height };
  },
  /** What decides how it is acted on, and the id by which Tiller's own guards know it. */
  facts(element: Element) {
    const isFile = element instanceof HTMLInputElement && element.type === 'file';
    const isColour = element instanceof HTMLInputElement && element.type === 'color';
    const list = element instanceof HTMLOptionElement ? element.closest('select') : null;
    const option = element instanceof HTMLOptionElement ? element.label : undefined;
    return { id: idOf(list ?? element), isFile, isColour, takesSeveral: isFile && element.multiple, option };
  },
  frameId(frame: Element | number) {
    const frames = typeof frame === 'number' ? [...document.querySelectorAll('iframe, frame')] : [frame];
    const element = frames[typeof frame === 'number' ? frame : 0];
    if (element && lent.isFrame(element)) return idOf(element);
    throw new DriverFailure('no such frame', 'That is not a frame of this document.');
  },
};

export function run(name: keyof typeof api, json: string, ...nodes: Node[]): Promise<unknown[]> {
  lent.forgetClobbering();
  return exchange(json, nodes, (args) => Reflect.apply(api[name].bind(api), undefined, args));
}
