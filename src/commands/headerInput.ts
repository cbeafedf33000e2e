import * as z from 'zod';
import type { HeaderMap } from '../browser/inspect/requestEntry';
import { TillerError } from '../protocol/errors';

const MAX_HEADERS = 100;
const MAX_HEADER_LENGTH = 32_000;
const HEADER_LINE = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:([\t\x20-\x7e\x80-\u{10ffff}]*)$/u;

/** The network stack writes these itself, and refuses or ignores a request's own. */
export const BROWSERS_HEADER =
  /^(cookie2?|host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|set-cookie|proxy-.*|sec-fetch-.*)$/i;

/** Published as lines, since some providers refuse an object with free keys. An object is understood all the same. */
export const headerLinesInput = z
  .preprocess(
    (given) => (isRecord(given) ? Object.entries(given).map(([name, value]) => `${name}: ${String(value)}`) : given),
    z.array(z.string().max(MAX_HEADER_LENGTH)).max(MAX_HEADERS),
  )
  .optional()
  .describe('"Name: value"');

function isRecord(given: unknown): given is Record<string, unknown> {
  return typeof given === 'object' && given !== null && !Array.isArray(given);
}

/** Values are never repeated in an error, since they may be secret. */
export function parseHeaders(lines: readonly string[]): HeaderMap {
  const entries = lines.map((line, index): [string, string] => {
    const [, name, value = ''] = HEADER_LINE.exec(line) ?? [];
    if (name === undefined) {
      throw new TillerError(
        'invalid_input',
        `headers[${index}] is not a header. Write it as "Name: value", on one line.`,
      );
    }
    if (BROWSERS_HEADER.test(name)) {
      const remedy = /cookie/i.test(name) ? 'Set cookies with browser_storage.' : 'Leave it out.';
      throw new TillerError('invalid_input', `The browser writes the ${name} header itself. ${remedy}`);
    }
    return [name, value.trim()];
  });
  return Object.fromEntries(entries);
}
