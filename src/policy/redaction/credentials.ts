import { secretPartsOf } from './secretNames';
import { scan, startsWord, type Span } from './spans';

const URL_PASSWORD = /:\/\/[^\s:/?#"'<>[\\]{0,200}:(?:([^\s/?#"<>\\]{1,300})@|(?!\d+…)([^\s/?#"<>\\@…]{1,300})…)/g;
const BEARER = /Bearer ([\w.~+/=-]{16,})/g;

/** The password before an address's host, and a bearer token wherever it stands. */
export function findCredentials(text: string, found: Span[]): void {
  scan(URL_PASSWORD, text, ({ 0: whole, 1: password, 2: cut, index }) => {
    const value = password ?? cut ?? '';
    const end = index + whole.length - 1;
    if (secretPartsOf('password', value).length > 0) found.push({ start: end - value.length, end });
    return end;
  });
  scan(BEARER, text, ({ 0: whole, 1: token = '', index }) => {
    const end = index + whole.length;
    if (startsWord(text, index) && /\d/.test(token)) found.push({ start: end - token.length, end });
    return end;
  });
}
