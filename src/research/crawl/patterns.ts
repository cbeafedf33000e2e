import { TillerError } from '../../protocol/errors';

export function checkPattern(pattern: string): void {
  if (pattern.trim() !== '' && !/^\^|\\/.test(pattern)) return;
  const remedy =
    'Give the start of a path, with * for any text, such as /docs/* or *.pdf. It is no regular expression.';
  throw new TillerError('invalid_input', `${JSON.stringify(pattern)} is not a pattern. ${remedy}`);
}

/**
 * As in robots.txt, a pattern is the start of the path and query, `*` is any text and a last `$` is the end. One with
 * a scheme is the start of the whole address, and one with neither a scheme nor a first slash may be anywhere.
 */
export function matchesPattern(url: URL, pattern: string): boolean {
  const isWhole = /^https?:\/\//.test(pattern);
  const glob = isWhole || pattern.startsWith('/') ? pattern : `*${pattern}`;
  const text = isWhole ? url.href : url.pathname + url.search;
  return matchesGlob(text, glob) || matchesGlob(readable(text), glob);
}

/** Each piece is taken where it first fits, so nothing is ever tried twice. */
function matchesGlob(text: string, glob: string): boolean {
  const [first = '', ...others] = (glob.endsWith('$') ? glob.slice(0, -1) : `${glob}*`).split('*');
  const last = others.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let reached = first.length;
  for (const piece of others) {
    const at = text.indexOf(piece, reached);
    if (at === -1) return false;
    reached = at + piece.length;
  }
  return text.length - last.length >= reached && text.endsWith(last);
}

/** With its escapes undone, if they are valid. */
function readable(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
