import type { PageDocument } from '../../browser/pageDocument';
import type { Markup } from '../../protocol/elementApi';
import type { Rendering } from '../../protocol/frameworkApi';
import { isOwnPlace, type SourcePlace } from '../../protocol/sourcePlace';
import { parseErrorStack } from '../errorStack';
import { findFile } from '../findFile';
import { linesOf, spotOf } from '../lines';
import { Locator } from '../locator';
import { placeIn } from '../placeInFile';
import { placeOfScript } from '../scriptPlaces';
import { isLibraryName, shortName } from '../sourceNames';
import { findTag } from './findTag';
import type { Inspection, Subject } from './inspection';

const MAX_TAGS = 3;

/** A tag in the source that leads to an element: its own, or that of a component which renders it. */
export interface WrittenTag {
  /** The component whose source holds the tag. */
  component: string | undefined;
  place: SourcePlace | undefined;
}

/** Innermost first. A library's components are passed over. */
export async function findWritten(
  inspection: Inspection,
  { document, handle }: Subject,
  renderings: Rendering[],
): Promise<WrittenTag[]> {
  const markup = await inspection.call(document, 'markup', handle);
  const tags: WrittenTag[] = [];
  for (const rendering of renderings) {
    const place = await inspection.turn.run(() => placeOfRendering(inspection, document, rendering, markup));
    const { component } = rendering;
    // The outermost tag is in no component: it only starts the app.
    const tells = component !== undefined || (place !== undefined && tags.length === 0);
    if (tells && !place?.isLibrary) tags.push({ component, place });
    if (tags.length === MAX_TAGS) break;
  }
  if (tags.length > 0) return tags;
  const place = await inspection.turn.run(() => placeInDocument(inspection, markup));
  return place ? [{ component: undefined, place }] : [];
}

async function placeOfRendering(
  { turn: { tab } }: Inspection,
  { cdp }: PageDocument,
  { stack, file, line, column = 1, tagName }: Rendering,
  markup: Markup,
): Promise<SourcePlace | undefined> {
  // The first frame is React's own `jsx`, and the second called it.
  const [, caller] = parseErrorStack(stack ?? '');
  if (caller) return { ...(await placeOfScript(tab, caller, { cdp })), name: undefined };
  if (file === undefined) return undefined;
  const named = { file: shortName(file), line: line ?? 1, column };
  if (isLibraryName(file)) return { ...named, isLibrary: true };

  // The page names the file, and has not shown its text. So no line of it is quoted.
  const { workspace, neighbours } = Locator.of(tab).search;
  if (line !== undefined) {
    const opensTag = (text: string): boolean => linesOf(text)[line - 1]?.[column - 1] === '<';
    const found = await findFile(workspace, file, (text) => (opensTag(text) ? 1 : 0.5), neighbours);
    if (!found) return named;
    return {
      ...placeIn(found, { line: line - 1, column: column - 1 }),
      doubt: found.likeness < 1 ? 'changed' : undefined,
    };
  }
  const found = await findFile(workspace, file, () => 1, neighbours);
  if (!found) return named;
  const tag = findTag(found.text, tagName === undefined ? markup : { name: tagName });
  return { ...placeIn(found, spotOf(found.text, tag?.offset ?? 0)), doubt: tag?.isOnly ? 'searched' : 'unsure' };
}

/** An element that no framework claims may stand in the document as it was served. */
async function placeInDocument({ turn: { tab } }: Inspection, markup: Markup): Promise<SourcePlace | undefined> {
  const locator = Locator.of(tab);
  const served = await locator.logged(markup.documentUrl);
  const tag = served && findTag(served.text, markup);
  if (!served || !tag?.isOnly || !tag.hasEvidence) return undefined;
  const place = await locator.place(served, spotOf(served.text, tag.offset));
  return isOwnPlace(place) ? { ...place, doubt: place.doubt ?? 'searched' } : place;
}
