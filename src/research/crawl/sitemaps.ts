import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import sax from 'sax';
import { TillerError } from '../../protocol/errors';

/** The limits of sitemaps.org. */
export const MAX_SITEMAP_BYTES = 50 * 1024 * 1024;
const MAX_ENTRIES = 50_000;
const SLICE_LENGTH = 256 * 1024;

export interface Sitemap {
  pages: string[];
  /** What an index lists. */
  sitemaps: string[];
}

/** Reads XML or a list of lines, compressed or not. Markup that is no sitemap, such as an app's page, lists nothing. */
export async function parseSitemap(bytes: Buffer): Promise<Sitemap> {
  const text = new TextDecoder().decode(await unzipped(bytes)).trim();
  if (text.startsWith('<')) return parseXml(text);
  const lines = text.split('\n', MAX_ENTRIES).map((line) => line.trim());
  return { pages: lines.filter((line) => /^https?:\/\//.test(line)), sitemaps: [] };
}

async function unzipped(bytes: Buffer): Promise<Buffer> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_SITEMAP_BYTES }).catch((cause: unknown) => {
    const message = `The sitemap is damaged, or unpacks to more than ${MAX_SITEMAP_BYTES} bytes.`;
    throw new TillerError('unsupported', message, { cause });
  });
}

async function parseXml(text: string): Promise<Sitemap> {
  const found: Sitemap = { pages: [], sitemaps: [] };
  // Not strict, since many sitemaps leave an ampersand bare. Entities that a file declares are never expanded.
  const parser = sax.parser(false, { lowercase: true });
  const open: string[] = [];
  let content = '';
  parser.onopentag = ({ name }) => {
    open.push(name.slice(name.indexOf(':') + 1));
    content = '';
  };
  parser.ontext = parser.oncdata = (piece) => (content += piece);
  parser.onclosetag = () => {
    if (open.pop() !== 'loc') return;
    if (open.at(-1) === 'url') found.pages.push(content.trim());
    if (open.at(-1) === 'sitemap') found.sitemaps.push(content.trim());
  };
  parser.onerror = () => void parser.resume();
  for (let at = 0; at < text.length && found.pages.length + found.sitemaps.length < MAX_ENTRIES; at += SLICE_LENGTH) {
    parser.write(text.slice(at, at + SLICE_LENGTH));
    await yieldToOthers();
  }
  return found;
}
