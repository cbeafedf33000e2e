import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Every encoding changes it, and no rule for the shape of a token knows it. */
export const VALUE = 'Plum "&" Zebrä/71+quilt';
export const PLACEHOLDER = '{{secret:SHOP_KEY}}';

const bytes = Buffer.from(VALUE);
const inBase64 = [0, 1, 2].map((skipped) => bytes.subarray(skipped, skipped + 9).toString('base64'));
/** A part of the value, in any of its encodings. */
export const LEAK = new RegExp(['Zebr', 'quilt', bytes.toString('hex', 0, 8), ...inBase64].join('|'), 'i');

/** The files under a folder that hold the value. */
export async function leakingFiles(folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const texts = await Promise.all(files.map((file) => readFile(file, 'latin1')));
  return files.filter((_file, index) => texts[index].includes('71+quilt') || texts[index].includes(inBase64[0]));
}
