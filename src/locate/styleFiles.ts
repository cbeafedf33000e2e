import { rulesOf, stylesIn, type Rule } from './cssRules';
import type { Workspace, WorkspaceFile } from './workspace';

const STYLE_FILE = /(?<!\.min)\.(css|scss|less|p(ost)?css|vue|svelte|astro|html?)$/i;
const MARKUP_FILE = /\.(vue|svelte|astro|html?)$/i;
const MAX_FILES = 2000;
const FILES_AT_ONCE = 32;
const MAX_CHARACTERS = 20_000_000;

export interface StyleFile {
  file: WorkspaceFile;
  rules: Rule[];
}

const readings = new WeakMap<Workspace, Promise<StyleFile[]>>();

/** The workspace's rules as they are now. Searches that overlap, as those for one element do, share one reading. */
export function styleFilesOf(workspace: Workspace): Promise<StyleFile[]> {
  const reading = readings.get(workspace) ?? readAll(workspace).finally(() => readings.delete(workspace));
  readings.set(workspace, reading);
  return reading;
}

async function readAll(workspace: Workspace): Promise<StyleFile[]> {
  const paths = (await workspace.matching(STYLE_FILE)).slice(0, MAX_FILES);
  const found: StyleFile[] = [];
  for (let next = 0, size = 0; next < paths.length && size < MAX_CHARACTERS; next += FILES_AT_ONCE) {
    const files = await Promise.all(paths.slice(next, next + FILES_AT_ONCE).map((path) => workspace.read(path)));
    for (const file of files.filter((each) => each !== undefined)) {
      size += file.text.length;
      found.push({ file, rules: rulesOf(MARKUP_FILE.test(file.name) ? stylesIn(file.text) : file.text) });
    }
  }
  return found;
}
