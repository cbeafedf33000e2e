import { existsSync } from 'node:fs';
import path from 'node:path';

/** File systems allow 255 bytes, and a character takes up to four. */
const MAX_STEM_CHARACTERS = 55;
const EXTENSION = /(\.tar)?\.[a-z\d]{1,10}$/i;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A path in the folder that no file has yet, as near to a site's suggestion as is safe on any system. */
export function freePathFor(folder: string, suggested: string): string {
  const cleaned = suggested.replace(/[\\/:*?"<>|\p{Cc}\p{Bidi_Control}]/gu, '_').replace(/^[\s.-]+|[\s.]+$/g, '');
  const name = RESERVED_ON_WINDOWS.test(cleaned) ? `_${cleaned}` : cleaned;
  const extension = EXTENSION.exec(name)?.[0] ?? '';
  const whole = name.slice(0, name.length - extension.length) || 'download';
  const fits = Buffer.byteLength(whole) <= MAX_STEM_CHARACTERS * 4;
  const stem = fits ? whole : Array.from(whole).slice(0, MAX_STEM_CHARACTERS).join('');
  for (let copy = 1; ; copy++) {
    const candidate = path.join(folder, `${stem}${copy > 1 ? ` (${copy})` : ''}${extension}`);
    if (!existsSync(candidate)) return candidate;
  }
}
