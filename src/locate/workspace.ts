import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Session } from '../browser/session';
import { isInside } from '../store/roots';
import { isSourceFileName } from './sourceNames';

const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** A root may be a whole home folder. */
const MAX_FOLDERS = 20_000;
const MAX_LISTING_MS = 1500;
const FOLDERS_AT_ONCE = 32;
/** A listing that takes longer is kept for its whole life, whatever the page loads. */
const QUICK_LISTING_MS = 500;
const LISTING_LIFE_MS = 30_000;
const SKIPPED_FOLDERS = new Set(['node_modules', 'bower_components', '__pycache__', 'venv', 'site-packages']);

export interface WorkspaceFile {
  path: string;
  /** What replies call it. */
  name: string;
  text: string;
}

type PathsByName = Map<string, string[]>;

const workspaces = new WeakMap<Session, Workspace>();

/** The source files under a session's roots. Every file that a page names is read here, and nowhere else. */
export class Workspace {
  readonly roots: readonly string[];
  readonly #dataDir: string;
  #listing: { paths: Promise<PathsByName>; freshUntil: number; isSlow: boolean } | undefined;

  private constructor(roots: readonly string[], dataDir: string) {
    this.roots = roots;
    this.#dataDir = dataDir;
  }

  static of(session: Session): Workspace {
    const roots = session.roots();
    const known = workspaces.get(session);
    if (known?.roots.join('\0') === roots.join('\0')) return known;
    const workspace = new Workspace(roots, session.options.dataDir);
    workspaces.set(session, workspace);
    return workspace;
  }

  /** Undefined unless it is a source file, or the map of one, that really lies in a root and outside the data folder. */
  async read(file: string): Promise<WorkspaceFile | undefined> {
    // Checked before the disk is touched: on Windows, to look at a network path is to log in there.
    const root = this.roots.find((candidate) => isInside(candidate, file));
    if (root === undefined || file.includes('\0')) return undefined;
    const real = await realpath(file).catch(() => undefined);
    if (real === undefined || !isSourceFileName(path.basename(real, '.map'))) return undefined;
    const holds = async (folder: string): Promise<boolean> =>
      isInside(await realpath(folder).catch(() => folder), real);
    const [isData, ...inRoots] = await Promise.all([this.#dataDir, ...this.roots].map(holds));
    if (isData || !inRoots.includes(true)) return undefined;
    const facts = await stat(real).catch(() => undefined);
    if (!facts?.isFile() || facts.size > MAX_FILE_BYTES) return undefined;
    const text = await readFile(real, 'utf8').catch(() => undefined);
    const relative = path.relative(this.roots.length > 1 ? path.dirname(root) : root, file);
    return text === undefined ? undefined : { path: file, name: relative.split(path.sep).join('/'), text };
  }

  /** A script that has not been seen before may come from a new file. */
  expectNewFiles(): void {
    if (this.#listing && !this.#listing.isSlow) this.#listing.freshUntil = 0;
  }

  /** Where a file whose path ends so would be, were it at the top of a root. This needs no listing. */
  guesses(segments: readonly string[]): string[] {
    const tails = segments.map((_segment, index) => segments.slice(index));
    return this.roots.flatMap((root) => tails.map((tail) => path.join(root, ...tail)));
  }

  /** Every source file of this name, shallow ones first. */
  async named(name: string, mustBeFresh: boolean): Promise<string[]> {
    return (await this.#list(mustBeFresh)).get(name) ?? [];
  }

  async matching(pattern: RegExp): Promise<string[]> {
    return [...(await this.#list(true))].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
  }

  #list(mustBeFresh: boolean): Promise<PathsByName> {
    if (!this.#listing || (mustBeFresh && Date.now() > this.#listing.freshUntil)) {
      const startedAt = Date.now();
      const listing = { paths: listSourceFiles(this.roots), freshUntil: startedAt + LISTING_LIFE_MS, isSlow: false };
      void listing.paths.then(() => (listing.isSlow = Date.now() - startedAt > QUICK_LISTING_MS));
      this.#listing = listing;
    }
    return this.#listing.paths;
  }
}

/** Breadth first, so that what the limits cut off is the deepest. Links are not followed. */
async function listSourceFiles(roots: readonly string[]): Promise<PathsByName> {
  const paths: PathsByName = new Map();
  const folders = [...roots];
  const deadline = Date.now() + MAX_LISTING_MS;
  for (let next = 0; next < Math.min(folders.length, MAX_FOLDERS) && Date.now() < deadline;) {
    const batch = folders.slice(next, next + FOLDERS_AT_ONCE);
    next += batch.length;
    const listings = await Promise.all(batch.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])));
    for (const [index, folder] of batch.entries()) {
      for (const entry of listings[index] ?? []) {
        const { name } = entry;
        if (entry.isDirectory() && !name.startsWith('.') && !SKIPPED_FOLDERS.has(name)) {
          folders.push(path.join(folder, name));
        } else if (entry.isFile() && isSourceFileName(name)) {
          if (!paths.has(name)) paths.set(name, []);
          paths.get(name)?.push(path.join(folder, name));
        }
      }
    }
  }
  return paths;
}
