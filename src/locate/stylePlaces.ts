import { createHash } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { Tab } from '../browser/tab';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import type { SourcePlace } from '../protocol/sourcePlace';
import { within } from '../protocol/within';
import { findRule } from './findRule';
import type { Spot } from './lines';
import { Locator, placeAsServed } from './locator';
import { LOCATE_MS, type LocateOptions } from './scriptPlaces';
import type { Served } from './served';
import { isBuildOutput } from './sourceNames';

type Header = Protocol.CSS.CSSStyleSheetHeader;

/**
 * Where a selector or a declaration was written. `spot` is the start of its `range`, which counts from the start of the
 * sheet's own text. The session in `options.cdp`, by default the tab's, must have the CSS domain enabled.
 */
export async function placeOfStyle(
  tab: Tab,
  header: Header,
  spot: Spot,
  { cdp = tab.cdp, limitMs = LOCATE_MS }: LocateOptions = {},
): Promise<SourcePlace> {
  const locator = Locator.of(tab);
  const start = startOf(header);
  const position = { line: start.line + spot.line, column: spot.column + (spot.line === 0 ? start.column : 0) };
  const locate = async (): Promise<SourcePlace | undefined> => {
    // A dev server rewrites a sheet in place, so only its text tells one version from the next.
    const served = await readSheet(cdp, header);
    const sheet =
      served && (await locator.load(`sheet ${served.url} ${digestOf(served)}`, () => Promise.resolve(served)));
    if (!sheet) return undefined;
    const place = await locator.place(sheet, position);
    const isSettled = place.path !== undefined && place.doubt !== 'changed' && !isBuildOutput(place.file);
    if (isSettled || (place.isLibrary && place.file.includes('node_modules/'))) return place;
    return (await findRule(locator.search, sheet.text, spot, sheet.url)) ?? place;
  };
  return (await within(limitMs, locate())) ?? placeAsServed(tab, header.sourceURL, position);
}

function startOf({ isInline, hasSourceURL, startLine, startColumn }: Header): Spot {
  return isInline && !hasSourceURL ? { line: startLine, column: startColumn } : { line: 0, column: 0 };
}

function digestOf({ text, start }: Served): string {
  return `${start?.line ?? 0} ${createHash('sha1').update(text).digest('base64')}`;
}

async function readSheet(cdp: CdpSession, header: Header): Promise<Served | undefined> {
  const { styleSheetId, sourceURL, sourceMapURL, isInline, hasSourceURL } = header;
  const [sheet, devId] = await Promise.all([
    cdp.send('CSS.getStyleSheetText', { styleSheetId }).catch(ignoreCdpError),
    viteIdOf(cdp, header),
  ]);
  const isFile = !isInline && !hasSourceURL && !devId && sourceURL !== '';
  const mapUrl = sourceMapURL === '' ? undefined : sourceMapURL;
  const start = startOf(header);
  return sheet && { url: devId ?? sourceURL, text: sheet.text, kind: isFile ? 'file' : 'part', mapUrl, start };
}

/** Vite's dev server writes a sheet's path on its element. */
async function viteIdOf(cdp: CdpSession, { ownerNode }: Header): Promise<string | undefined> {
  if (ownerNode === undefined) return undefined;
  const described = await cdp.send('DOM.describeNode', { backendNodeId: ownerNode }).catch(ignoreCdpError);
  const attributes = described?.node.attributes ?? [];
  const index = attributes.indexOf('data-vite-dev-id');
  return index < 0 ? undefined : attributes[index + 1];
}
