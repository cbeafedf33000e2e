import type { Tab } from '../browser/tab';
import type { CdpSession } from '../cdp/cdpSession';
import { shorten } from '../protocol/shorten';
import { isOwnPlace, type SourcePlace } from '../protocol/sourcePlace';
import { excerpt, linesOf, type Spot } from './lines';
import { loadMap, type MapOutcome } from './loadMap';
import { readLogged, requestFor } from './loggedScripts';
import { peekScript, type ScriptName } from './peekScripts';
import { placeByLandmarks, placeByText, type Search } from './placeInFile';
import { RecentCache } from './recentCache';
import type { Served } from './served';
import { SourceMap } from './sourceMap';
import { documentNames, isLibraryName, shortName } from './sourceNames';
import { Workspace } from './workspace';

const MAX_CACHED_CHARACTERS = 48_000_000;
const MAX_KNOWN_PATHS = 50;
const MAX_NAME_LENGTH = 200;

export interface Loaded extends Served {
  map: MapOutcome;
}

/** Whose script it is, and when it ran. */
export interface ScriptContext {
  /** The frame's or worker's session. The default is the tab's. */
  cdp?: CdpSession | undefined;
  /** Milliseconds since 1970. An address may have been loaded again since. The default is now. */
  at?: number | undefined;
}

const locators = new WeakMap<Tab, Locator>();

/** One tab's scripts and style sheets with their maps, loaded when first asked for. */
export class Locator {
  readonly #tab: Tab;
  readonly #loaded = new RecentCache<Loaded>(
    MAX_CACHED_CHARACTERS,
    ({ text, map }) => text.length + (map instanceof SourceMap ? map.size : 0),
  );
  /** Files that were beyond doubt. They tell which of a monorepo's projects the tab shows. */
  #known = { origin: '', paths: new Set<string>() };

  private constructor(tab: Tab) {
    this.#tab = tab;
  }

  static of(tab: Tab): Locator {
    const locator = locators.get(tab) ?? new Locator(tab);
    locators.set(tab, locator);
    return locator;
  }

  get search(): Search {
    return { workspace: Workspace.of(this.#tab.session), neighbours: [...this.#knownPaths] };
  }

  get #knownPaths(): Set<string> {
    const origin = originOf(this.#tab) ?? '';
    if (origin !== this.#known.origin) this.#known = { origin, paths: new Set() };
    return this.#known.paths;
  }

  load(key: string, read: () => Promise<Served | undefined>): Promise<Loaded | undefined> {
    return this.#loaded.get(key, async () => {
      Workspace.of(this.#tab.session).expectNewFiles();
      const served = await read();
      return served && { ...served, map: await loadMap(this.#tab, served) };
    });
  }

  /** From the network log if it is there, which asks nothing of the page and outlives it. */
  async script(name: ScriptName, { cdp = this.#tab.cdp, at = Infinity }: ScriptContext): Promise<Loaded | undefined> {
    const logged = name.url ? await this.logged(name.url, at) : undefined;
    // Only V8 knows which of a document's scripts a map belongs to.
    if (logged && !(logged.kind === 'document' && logged.text.includes('sourceMappingURL='))) return logged;
    // An address alone would find the script that has taken its place.
    if (!name.scriptId && at < this.#tab.load.committedAt) return logged;
    const key = `script ${cdp.id ?? ''} ${this.#tab.load.documentCount} ${name.scriptId || `${name.url ?? ''} ${at}`}`;
    const peeked = await this.load(key, () => peekScript(this.#tab.session, cdp, name));
    if (!peeked || peeked.map) return peeked ?? logged;
    const isInline = peeked.kind === 'part' && peeked.start !== undefined && peeked.url !== '';
    return logged ?? (isInline && !name.url ? this.script({ ...name, url: peeked.url }, { cdp, at }) : peeked);
  }

  /** A script or a document as it was served, if the network log still has it. */
  async logged(url: string, at = Infinity): Promise<Loaded | undefined> {
    const request = requestFor(this.#tab, url, at);
    return request && this.load(`request ${request.id}`, () => readLogged(this.#tab, request));
  }

  async place(loaded: Loaded, position: Spot): Promise<SourcePlace> {
    const place = await this.#place(loaded, position);
    const known = this.#knownPaths;
    if (isOwnPlace(place) && !place.doubt && known.size < MAX_KNOWN_PATHS) known.add(place.path);
    return place;
  }

  async #place(loaded: Loaded, position: Spot): Promise<SourcePlace> {
    const { url, text, kind, map, start = { line: 0, column: 0 } } = loaded;
    const line = position.line - start.line;
    const spot = { line, column: position.column - (line === 0 ? start.column : 0) };
    const unmapped = placeAsServed(this.#tab, url, position);
    if (map === 'rebuilt') return { ...unmapped, doubt: 'rebuilt' };
    if (!map) {
      if (unmapped.isLibrary) return unmapped;
      const names = kind === 'document' || start.line + start.column > 0 ? documentNames(url) : [url];
      return (await placeByText(this.search, { names, content: text, isDressed: kind !== 'file' }, spot)) ?? unmapped;
    }

    const original = map.originalAt(pastInlinedFunction(text, spot));
    // What a map leaves out, the bundler wrote.
    if (!original) return { ...unmapped, isLibrary: true };
    const { source, content } = original;
    const named = { file: oneLine(shortName(source)), line: original.line + 1, column: original.column + 1 };
    if (original.isIgnored || isLibraryName(source)) return { ...named, isLibrary: true };
    if (content === undefined) {
      return (await placeByLandmarks(this.search, original, map.landmarksNear(original, text), text)) ?? named;
    }
    const found = await placeByText(this.search, { names: [source], content }, original);
    return found ?? { ...named, code: excerpt(linesOf(content)[original.line] ?? '', original.column) };
  }
}

/** A position as the browser gave it, for what leads to no source. */
export function placeAsServed(tab: Tab, url: string, { line, column }: Spot): SourcePlace {
  const origin = originOf(tab);
  const address = origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  const place = { file: oneLine(address) || '<anonymous>', line: line + 1, column: column + 1 };
  return isLibraryName(url) ? { ...place, isLibrary: true } : place;
}

/** A minifier moves a function to its only call. The bracket after it is then mapped with it, but the arguments are not. */
function pastInlinedFunction(text: string, { line, column }: Spot): Spot {
  const around = text.split('\n', line + 1)[line]?.slice(Math.max(0, column - 2), column + 1) ?? '';
  return { line, column: /[})]\($/.test(around) && around.includes('}') ? column + 1 : column };
}

function originOf({ url }: Tab): string | undefined {
  return /^https?:\/\/[^/]+(?=\/)/.exec(url)?.[0];
}

function oneLine(name: string): string {
  return shorten(name, MAX_NAME_LENGTH).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ');
}
