import { mkdir, mkdtemp, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { unescape } from 'node:querystring';
import * as z from 'zod';
import { TillerError } from '../../protocol/errors';
import { loadResource } from '../loadResource';
import type { Tab } from '../tab';
import { requireValue, type StepContext } from './step';

const MAX_FETCHED_BYTES = 100 * 1024 * 1024;
const MAX_NAME_CHARACTERS = 100;
/** What file systems allow. A name from another machine or from a URL can be longer. */
const MAX_NAME_BYTES = 255;

/** The files that an upload step names, as paths that the browser may read. */
export async function filesToUpload({ turn, step, permissions }: StepContext): Promise<string[]> {
  if (step.base64 !== undefined) {
    const encoded = step.base64.replace(/^data:[^,]*;base64,|\s/g, '');
    if (!z.base64().safeParse(encoded).success) {
      throw new TillerError('invalid_input', "base64 must hold the file's bytes in base64.");
    }
    return [await stageFile(turn.tab, requireValue(step, "the file's name"), Buffer.from(encoded, 'base64'))];
  }
  const sources = requireValue(step, 'a path or URL, or several on lines of their own')
    .split(/\r?\n/)
    .filter((line) => line.trim());
  if (sources.length === 0) throw new TillerError('invalid_input', 'upload needs a value: a path or a URL.');
  const files: string[] = [];
  for (const source of sources) {
    if (!/^https?:\/\//i.test(source)) {
      files.push(await requireFile(await permissions.admitFile(source)));
      continue;
    }
    const url = await permissions.admitUrl(source);
    const { bytes } = await loadResource(turn, url, MAX_FETCHED_BYTES);
    files.push(await stageFile(turn.tab, unescape(url.pathname), bytes));
  }
  return files;
}

/** A folder could hold links that lead out of the roots. */
async function requireFile(file: string): Promise<string> {
  if ((await stat(file)).isFile()) return file;
  throw new TillerError('invalid_input', `${JSON.stringify(file)} is not a file. Name each file on a line of its own.`);
}

/** Writes bytes to the session's own folder, under the last part of the name. */
export async function stageFile(tab: Tab, name: string, bytes: Buffer): Promise<string> {
  const uploads = path.join(tab.session.browser.filesDir, 'uploads');
  await mkdir(uploads, { recursive: true });
  const file = path.join(await mkdtemp(`${uploads}${path.sep}`), safeName(name));
  await writeFile(file, bytes, { mode: 0o600 });
  return file;
}

/** A long name keeps its end, where the extension is. */
function safeName(given: string): string {
  const cleaned = path.win32.basename(given).replace(/[<>:"|?*\p{Cc}]/gu, '_');
  const characters = Array.from(cleaned).slice(-MAX_NAME_CHARACTERS);
  while (Buffer.byteLength(characters.join('')) > MAX_NAME_BYTES) characters.shift();
  const name = characters.join('');
  return /^\.*$/.test(name) ? 'upload' : name;
}
