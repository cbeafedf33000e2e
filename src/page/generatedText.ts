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
  // An icon font draws a picture for a single letter.
  return plain.trim().length > 1 || /\d/.test(plain) ? plain : '';
}
