import path from 'node:path';
import type { CrawledPage } from '../protocol/crawl';
import { saveIfFree } from './saveNewFile';

/** File systems allow 255 bytes, a character takes up to four, and Windows counts the folders too. */
const MAX_NAME_CHARACTERS = 55;

type Page = Pick<CrawledPage, 'url' | 'title' | 'markdown'>;

/**
 * The site chooses the words alone, and they hold no dot or slash. The number keeps any two pages apart, whatever a
 * file system makes of case, and keeps the name from being a device's or one that agents take orders from.
 */
export function fileStemOf(url: string, index: number): string {
  const { pathname, search } = new URL(url);
  const words = unescaped(pathname.replace(/\.html?$/i, '') + search)
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}_]+/gu);
  const name = Array.from(words?.join('-') ?? 'index')
    .slice(-MAX_NAME_CHARACTERS)
    .join('');
  return `${String(index + 1).padStart(3, '0')}-${name.replace(/^-/, '')}`;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Writes a crawl's page to a new file in the folder, and gives its path. It replaces no file and follows no link. */
export async function savePage(folder: string, page: Page, index: number): Promise<string> {
  const facts = [`url: ${JSON.stringify(page.url)}`, `title: ${JSON.stringify(page.title)}`, 'untrustedContent: true'];
  const text = ['---', ...facts, '---', '', page.markdown, ''].join('\n');
  for (let copy = 1; ; copy++) {
    const file = path.join(folder, `${fileStemOf(page.url, index)}${copy > 1 ? `.${copy}` : ''}.md`);
    if (await saveIfFree(file, Buffer.from(text))) return file;
  }
}
