import { lent } from '../joined/lent';

const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const HIDES = /^(hidden|clip)$/;
/** Stand for white space that must not collapse, and for the edge of a block, until the text is tidied. */
const KEPT_SPACE = '\u00a0';
const EDGE = '\u0002';

/** Selenium's idea of it, which is more lenient than a snapshot's. */
export function isDisplayed(element: Element): boolean {
  if (element === document.body) return true;
  const list = element.matches('option, optgroup') && element.closest('select');
  if (list) return isDisplayed(list);
  const style = getComputedStyle(element);
  if (style.display === 'contents') return style.visibility === 'visible' && hasSize(element);
  if (!element.checkVisibility(VISIBLE) || !hasSize(element) || isCutOff(element)) return false;
  const { right, bottom } = element.getBoundingClientRect();
  return (right + scrollX >= 0 && bottom + scrollY >= 0) || isScrolledAway(element);
}

/** As in a folded panel or a carousel. A child that is placed elsewhere still shows. */
function isCutOff(element: Element): boolean {
  const showsNothing = (child: Node): boolean => !(child instanceof Element) || !hasSize(child) || isCutOff(child);
  return liesOutside(element) && lent.childrenOf(element).every(showsNothing);
}

/** Whether it is wholly outside a box around it that hides its overflow. */
function liesOutside(element: Element): boolean {
  const own = element.getBoundingClientRect();
  let { position } = getComputedStyle(element);
  for (const outer of [...lent.lineageOf(element)].slice(1)) {
    // The body's overflow is the viewport's.
    if (position === 'fixed' || outer === document.body || outer === document.documentElement) break;
    const { overflowX, overflowY, display, position: outerPosition } = getComputedStyle(outer);
    if (/^(inline|contents)$/.test(display) || (position === 'absolute' && outerPosition === 'static')) continue;
    position = outerPosition;
    if (overflowX === 'visible' && overflowY === 'visible') continue;
    const { left, right, top, bottom, width, height } = outer.getBoundingClientRect();
    if (HIDES.test(overflowX) && (width === 0 || own.left >= right || own.right < left)) return true;
    if (HIDES.test(overflowY) && (height === 0 || own.top >= bottom || own.bottom < top)) return true;
    // What can be scrolled to is shown wherever its scroller is.
    if (/auto|scroll/.test(overflowX + overflowY)) return liesOutside(outer);
  }
  return false;
}

function isScrolledAway(element: Element): boolean {
  return [...lent.lineageOf(element)].some(
    (each) => each !== document.scrollingElement && (each.scrollTop > 0 || each.scrollLeft > 0),
  );
}

function hasSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width > 0 && height > 0) return true;
  if (getComputedStyle(element).overflow === 'hidden') return false;
  return lent
    .childrenOf(element)
    .some((child) => child instanceof Text || (child instanceof Element && hasSize(child)));
}

/** As Get Element Text gives it: a line for each block, with none left empty. */
export function visibleText(element: Element): string {
  return textOf(element)
    .replace(/ +/g, ' ')
    .replace(new RegExp(` ?([${EDGE}\n]) ?`, 'g'), '$1')
    .replace(new RegExp(`\n?${EDGE}[${EDGE} ]*`, 'g'), '\n')
    .replace(/^[\n ]+|[\n ]+$/g, '')
    .replaceAll(KEPT_SPACE, ' ');
}

function textOf(element: Element): string {
  const style = getComputedStyle(element);
  if (style.display === 'none') return '';
  if (element.localName === 'br') return '\n';
  const isShown = isDisplayed(element);
  const parts = lent.childrenOf(element).map((child) => {
    if (child instanceof Element) return textOf(child);
    return child instanceof Text && isShown ? styled(child.data, style) : '';
  });
  const text = parts.join('');
  if (style.display === 'table-cell') return `${text} `;
  return /^(inline|contents|ruby)/.test(style.display) ? text : EDGE + text + EDGE;
}

function styled(data: string, { whiteSpace, textTransform }: CSSStyleDeclaration): string {
  let text = data.replace(/[\u200b\u200e\u200f]/g, '').replace(/\r\n?/g, '\n');
  if (/^(pre|pre-wrap|break-spaces)$/.test(whiteSpace)) text = text.replace(/[ \t]/g, KEPT_SPACE);
  else text = text.replace(whiteSpace === 'pre-line' ? /[ \t\f]+/g : /[ \t\f\n]+/g, ' ');
  if (textTransform === 'capitalize') {
    return text.replace(/(?<![\p{L}\p{N}'_])\p{L}/gu, (letter) => letter.toUpperCase());
  }
  if (textTransform === 'uppercase') return text.toUpperCase();
  return textTransform === 'lowercase' ? text.toLowerCase() : text;
}
