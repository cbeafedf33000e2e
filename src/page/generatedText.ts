import { isTransparent } from './sight';
import { HAS_WORDS } from './styleHints';

const STRING = /"((?:[^"\\]|\\.)*)"/g;

/** The words that a style sheet puts before or after an element's content. */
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
  // Beside anything but a number, a plus or a dash is a bullet or a toggle.
  if (isSign(plain)) return /^\s*\p{Sc}?\d|\d\s*$/u.test(element.textContent) ? plain : '';
  // An icon font draws a picture for a single letter.
  return plain.trim().length > 1 || /\d/.test(plain) ? plain : '';
}

/** It changes the meaning of the number that it stands at. */
export function isSign(text: string): boolean {
  return text !== '' && /^\s*([-−+]?\p{Sc}|[-−+%])\s*$/u.test(text);
}
