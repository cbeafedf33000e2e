import { MAX_NAME_LENGTH, NAME_STEM, secretKindOf, secretPartsOf, type SecretKind } from './secretNames';
import { matchAt, scan, type Span } from './spans';

/** As it is, inside JSON strings, inside an attribute and inside an address. */
const QUOTE = String.raw`\\{0,7}["']|&quot;|%22`;
/** From a name's stem to its value. */
const AFTER_STEM = new RegExp(
  String.raw`(?<rest>[\w-]{0,20})(?:\]|%5D)?(?:` +
    [
      String.raw`(?<gap>(?::\n|[ \n|])[ \n|]{0,3})(?=[\w+/][\w+/=-]{19})`,
      String.raw`(?<pair>(?:${QUOTE}), ?(?:${QUOTE})value(?:${QUOTE}): ?)(?<pairQuote>${QUOTE})`,
      String.raw`(?<closing>${QUOTE})?(?<sign> ?(?::|=>?)[ \t]{0,8}|%3[AD])(?<quote>${QUOTE})?`,
      String.raw`(?<part>"\r?\n\r?\n|\\"\\r\\n\\r\\n)`,
      '(?<tag>>)',
    ].join('|') +
    ')',
  'iy',
);
const MAX_REREAD = 200;

const IN_QUERY = /[^\s&"<>\\]*/y;
const WORD = /[^\s"<>\\]*/y;
const GENERATED = /[\w+/=-]*/y;
const NUMBER = /-?\d+(?:\.\d+)?(?=\s*[,}])/y;
const LINE = /[^\r\n]*/y;
const IN_ENCODED_QUERY = /(?:[\w.*+~!-]+|%(?!26)){0,500}/y;
const UP_TO_QUOTE = /[^\r\n"\\<]*/y;
const ELEMENT_TEXT = /[^<\r\n]*/y;
/** What ends a sentence, a call or a Markdown link, and not the value before it. */
const TRAILING = /[).,;'`\]}]{1,4}$/;
/** In prose, only a word that no sentence would go on with is taken for the secret. */
const UNLIKE_A_WORD = /^(?![[(])(?=[^(]{6,}$).*(?:\d|[!@#$%^&*]\w)/;
const HEADER_START = /(?:^|\n|\\n)(?:[a-z]+-)+$/i;
const HEADER_KINDS = new Set<SecretKind>(['authorization', 'cookie', 'setCookie']);

/** Values that their names give away: in queries, form bodies, JSON, XML, settings, code and headers. */
export function findNamedValues(text: string, found: Span[]): void {
  scan(NAME_STEM, text, ({ 0: stem, index }) => {
    const after = matchAt(AFTER_STEM, text, index + stem.length);
    if (!after?.groups) return index;
    const before = text.slice(Math.max(0, index - MAX_NAME_LENGTH), index);
    const kind = secretKindOf(before + stem + (after.groups.rest ?? ''));
    if (!kind) return index;
    const start = after.index + after[0].length;
    const value = valueAt(text, start, kind, after.groups, before);
    const parts = value.isSecret ? secretPartsOf(kind, value.text) : [];
    for (const part of parts) found.push({ start: start + part.start, end: start + part.end });
    // A short value that is no secret may hold the name of one.
    return parts.length > 0 || value.text.length > MAX_REREAD ? start + value.text.length : start;
  });
}

function valueAt(
  text: string,
  start: number,
  kind: SecretKind,
  { closing, sign, part, tag, gap, pairQuote, quote = pairQuote }: Record<string, string | undefined>,
  before: string,
): { text: string; isSecret: boolean } {
  const read = (pattern: RegExp): string => matchAt(pattern, text, start)?.[0] ?? '';
  if (part) return { text: read(part.startsWith('"') ? LINE : UP_TO_QUOTE), isSecret: /name=\\?"[^"]*$/.test(before) };
  // A console shows a key beside or under its label.
  if (gap) return { text: read(GENERATED), isSecret: kind === 'key' && /\d/.test(read(GENERATED)) };
  if (tag) {
    const content = read(ELEMENT_TEXT);
    // A placeholder such as <PASSWORD> is never closed.
    const isElement = content.includes('…') || /^<\\?\//.test(text.slice(start + content.length).slice(0, 3));
    return { text: content, isSecret: isElement && /<[\w:-]*$/.test(before) };
  }
  if (quote) {
    // A label such as "Password:" ends in a quote too.
    const isLabel = !closing && /^[\s,;)\]}>]|^$/.test(text.charAt(start));
    return { text: isLabel ? '' : quoted(text, start, quote), isSecret: true };
  }
  if (closing) return { text: read(NUMBER), isSecret: true };
  if (HEADER_KINDS.has(kind) && sign?.includes(':')) {
    return { text: headerLine(text, start, before), isSecret: true };
  }
  if (sign === '=') {
    const isArgument = /(?:\(|, )[\w-]*$/.test(before);
    const value = read(IN_QUERY).replace(TRAILING, '');
    return { text: value, isSecret: !isArgument || UNLIKE_A_WORD.test(value) };
  }
  if (sign?.startsWith('%')) return { text: read(IN_ENCODED_QUERY), isSecret: true };
  const word = read(WORD).replace(TRAILING, '');
  return { text: word, isSecret: HEADER_START.test(before) || UNLIKE_A_WORD.test(word.slice(0, MAX_REREAD)) };
}

/** A header on a line of its own runs to the line's end. One inside other text must not take that text's quotes. */
function headerLine(text: string, start: number, before: string): string {
  const opening = /(\\{0,7}["'])(?:proxy-|set-)?$/i.exec(before)?.[1];
  if (opening) return quoted(text, start, opening, true);
  const isOwnLine = /(?:^|\n)[\w-]*$/.test(before);
  return matchAt(isOwnLine ? LINE : UP_TO_QUOTE, text, start)?.[0].trimEnd() ?? '';
}

/** Up to the closing quote. A text that was cut has none, and ends with its line or with the string around it. */
function quoted(text: string, start: number, quote: string, endsAtEscapedLine = false): string {
  const depth = quote.lastIndexOf('\\') + 1;
  const mark = quote.slice(depth);
  let slashes = 0;
  let at = start;
  for (; at < text.length && text[at] !== '\n'; at++) {
    if (text.startsWith(mark, at)) {
      // Each level of escaping doubles the value's own backslashes.
      if (slashes % (2 * depth + 2) === depth) return text.slice(start, at - depth);
      if (slashes < depth) return text.slice(start, at - slashes);
    }
    if (endsAtEscapedLine && slashes > 0 && /[rn]/.test(text.charAt(at))) return text.slice(start, at - slashes);
    if (text[at] === '"' && text[at - slashes - 1] === '…') return text.slice(start, at - slashes);
    slashes = text[at] === '\\' ? slashes + 1 : 0;
  }
  // An apostrophe that nothing closes was no quote.
  return mark === '"' || text[at - 1] === '…' ? text.slice(start, at) : (matchAt(WORD, text, start)?.[0] ?? '');
}
