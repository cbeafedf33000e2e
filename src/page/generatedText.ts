import { isTransparent } from './sight';

// Asking every element for its pseudo-elements would double the time of a snapshot, so the style sheets say which to ask.

const PSEUDO = /::?(before|after)\b/g;
const HAS_WORDS = /attr\(|"[^"]*[\p{L}\p{N}]/u;
const STRING = /"((?:[^"\\]|\\.)*)"/g;

const selectorsOfSheet = new WeakMap<CSSStyleSheet, { ruleCount: number; selectors: string[] }>();

/** The elements of one tree to which its style sheets may add words. */
export function findGenerators(root: Document | ShadowRoot): Element[] {
  const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsIn);
  return selectors.length > 0 ? [...root.querySelectorAll(`:is(${selectors.join(',')})`)] : [];
}

export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!HAS_WORDS.test(content) || content.includes('url(')) return '';
  if (style.display === 'none' || style.visibility !== 'visible' || isTransparent(style)) return '';
  if (style.fontSize === '0px' || style.height === '0px') return '';
  // What follows a slash is for screen readers alone.
  const [drawn = ''] = content.split('" / "');
  const text = [...`${drawn}"`.matchAll(STRING)].map(([, piece = '']) => piece).join('');
  const plain = text.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1');
  // An icon font draws a picture for a single letter.
  return plain.trim().length > 1 || /\d/.test(plain) ? plain : '';
}

function selectorsIn(sheet: CSSStyleSheet): string[] {
  const rules = readableRules(sheet);
  const known = selectorsOfSheet.get(sheet);
  if (known?.ruleCount === rules.length) return known.selectors;
  const selectors = selectorsOfRules(rules);
  selectorsOfSheet.set(sheet, { ruleCount: rules.length, selectors });
  return selectors;
}

function readableRules(sheet: CSSStyleSheet): ArrayLike<CSSRule> {
  try {
    return sheet.cssRules;
  } catch (error) {
    // A sheet from another origin keeps its rules to itself.
    if (error instanceof DOMException) return [];
    throw error;
  }
}

function selectorsOfRules(rules: ArrayLike<CSSRule>): string[] {
  return Array.from(rules).flatMap((rule) => {
    if (rule instanceof CSSStyleRule) {
      return HAS_WORDS.test(rule.style.content) ? [rule.selectorText.replace(PSEUDO, ':is(*)')] : [];
    }
    return rule instanceof CSSGroupingRule ? selectorsOfRules(rule.cssRules) : [];
  });
}
