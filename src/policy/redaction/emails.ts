import { scan, type Span } from './spans';

const DOMAIN = /(?:@|%40)(?:[\p{L}\d-]{1,63}\.){1,8}(\p{L}{2,24})(?![\p{L}\d])/gu;
const MAX_LOCAL_LENGTH = 64;
const LOCAL_CHARACTER = /[\p{L}\d._+'-]/u;
/** As in logo@2x.png. */
const FILE_ENDING = /^(?:png|jpe?g|gif|webp|avif|svg|css|m?js|json)$/i;

export function findEmails(text: string, found: Span[]): void {
  scan(DOMAIN, text, ({ 0: domain, 1: ending = '', index }) => {
    let start = index;
    while (index - start < MAX_LOCAL_LENGTH && LOCAL_CHARACTER.test(text.charAt(start - 1))) start--;
    // The letters of an escape, and an opening quote, are not the address's.
    if (text[start - 1] === '\\') start += text[start] === 'u' ? 5 : 1;
    else if (text[start - 1] === '%') start += 2;
    if (text[start] === "'") start++;
    if (start < index && !FILE_ENDING.test(ending)) found.push({ start, end: index + domain.length });
    return index;
  });
}
