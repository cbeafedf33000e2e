import { unescape } from 'node:querystring';
import type { Tab } from '../browser/tab';
import { fetchText, MAX_TEXT_BYTES } from './fetchText';
import { findFile } from './findFile';
import type { Served } from './served';
import { SourceMap } from './sourceMap';
import { Workspace } from './workspace';

/** `rebuilt`: the server has a map, but for a later build than the page runs. */
export type MapOutcome = SourceMap | 'rebuilt' | undefined;

export async function loadMap(tab: Tab, served: Served): Promise<MapOutcome> {
  const { mapUrl } = served;
  if (mapUrl?.startsWith('data:')) return inlineMap(mapUrl, served.url);
  const fetched = mapUrl === undefined ? undefined : await fetchMap(tab, served, mapUrl);
  return fetched ?? (served.kind === 'file' ? mapBesideBuild(Workspace.of(tab.session), served) : undefined);
}

function inlineMap(dataUrl: string, base: string): SourceMap | undefined {
  if (dataUrl.length > MAX_TEXT_BYTES) return undefined;
  const comma = dataUrl.indexOf(',');
  const payload = dataUrl.slice(comma + 1);
  const isBase64 = dataUrl.slice(0, comma).endsWith(';base64');
  return SourceMap.parse(isBase64 ? Buffer.from(payload, 'base64').toString() : unescape(payload), base);
}

async function fetchMap(tab: Tab, served: Served, mapUrl: string): Promise<MapOutcome> {
  const base = /^https?:/.test(served.url) ? served.url : tab.url;
  const [own, url] = [URL.parse(base), URL.parse(mapUrl, base)];
  if (!own || !url) return undefined;
  const [text, servedNow] = await Promise.all([
    fetchText(tab, url, url.origin === own.origin),
    served.kind === 'file' ? fetchText(tab, own, true) : undefined,
  ]);
  const map = text === undefined ? undefined : SourceMap.parse(text, url.href);
  // A dev server answers for a file that is gone with its index page.
  const isRebuilt = servedNow !== undefined && !/^\s*</.test(servedNow) && !isSameText(servedNow, served.text);
  return map && isRebuilt ? 'rebuilt' : map;
}

/** A map that is built but not served, or not named, lies beside the very same text in the workspace. */
async function mapBesideBuild(workspace: Workspace, served: Served): Promise<SourceMap | undefined> {
  const built = await findFile(workspace, served.url, (text) => Number(isSameText(text, served.text)));
  const map = built && (await workspace.read(`${built.path}.map`));
  return map && SourceMap.parse(map.text, map.name);
}

/** The browser may have decoded the text as another charset. */
function isSameText(a: string, b: string): boolean {
  const ascii = (text: string): string => text.replace(/[^ -~]+/g, '');
  return a === b || ascii(a) === ascii(b);
}
