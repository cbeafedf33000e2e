import robotsParser from 'robots-parser';
import { HttpFailure } from '../../browser/loadResource';
import { messageOf, TillerError, toTillerError } from '../../protocol/errors';

/** The name under which robots.txt, `meta` elements and `X-Robots-Tag` can speak to Tiller alone. */
const PRODUCT_TOKEN = 'tiller';
/** RFC 9309 asks for at least 500 KiB to be read. */
const MAX_PARSED_BYTES = 512 * 1024;
const VALUED_RULES = /^(unavailable_after|max-[a-z-]+)$/;

export interface Robots {
  allows(url: URL): boolean;
  delayMs: number;
  sitemaps: string[];
}

export const NO_RULES: Robots = { allows: () => true, delayMs: 0, sitemaps: [] };

/** By RFC 9309: with a 4xx everything may be crawled, and with a 5xx or no answer nothing, for which this throws. */
export async function loadRobots(origin: string, fetchFile: (url: URL) => Promise<Buffer>): Promise<Robots> {
  const url = new URL('/robots.txt', origin);
  try {
    return parseRobots(url, await fetchFile(url));
  } catch (error) {
    if (error instanceof HttpFailure && error.status >= 400 && error.status < 500 && error.status !== 429) {
      return NO_RULES;
    }
    const { code } = toTillerError(error);
    if (!['network_error', 'timeout', 'too_large'].includes(code)) throw error;
    const rule = 'A site whose robots.txt cannot be read may not be crawled.';
    throw new TillerError(code, `${messageOf(error)} ${rule} Check the address, or try later.`, { cause: error });
  }
}

function parseRobots(url: URL, bytes: Buffer): Robots {
  // Half a line could allow or forbid more than the whole.
  const end = bytes.length > MAX_PARSED_BYTES ? bytes.lastIndexOf('\n', MAX_PARSED_BYTES) + 1 : bytes.length;
  const rules = robotsParser(url.href, new TextDecoder().decode(bytes.subarray(0, end)));
  return {
    allows: ({ href }) => rules.isAllowed(href, PRODUCT_TOKEN) !== false,
    delayMs: Math.max(0, rules.getCrawlDelay(PRODUCT_TOKEN) ?? 0) * 1000,
    sitemaps: rules.getSitemaps(),
  };
}

/** Each line is a `meta` element's content or an `X-Robots-Tag`, where `name:` turns to one robot. */
export function saysNofollow(lines: string[]): boolean {
  return lines.some((line) => {
    let isForUs = true;
    return line
      .toLowerCase()
      .split(',')
      .some((part) => {
        const colon = part.indexOf(':');
        const name = part.slice(0, Math.max(0, colon)).trim();
        if (/^[a-z][\w-]*$/.test(name) && !VALUED_RULES.test(name)) isForUs = name === PRODUCT_TOKEN;
        const rules = VALUED_RULES.test(name) ? [] : part.slice(colon + 1).split(/\s+/);
        return isForUs && (rules.includes('nofollow') || rules.includes('none'));
      });
  });
}
