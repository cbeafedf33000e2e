import type { Slot } from '../browser/actions/stepNotes';
import type { PageDocument } from '../browser/pageDocument';
import type { Target } from '../browser/target';
import type { Description, FoundQuery, PointDescription } from '../protocol/locator';
import type { Point } from '../protocol/pageApi';
import type { Entry } from './entry';
import type { Questions } from './questions';

export interface Spot extends PointDescription {
  document: PageDocument;
}

/** Its locator starts at the tab's main document. */
export async function describeTarget(
  questions: Questions,
  { document, id }: Target,
  choice: string | null = null,
): Promise<Description | undefined> {
  const [frames, own] = await Promise.all([
    questions.framesOf(document),
    questions.ask(document, 'describe', id, choice),
  ]);
  return own && { ...own, locator: joined(frames, own.locator) };
}

/** The first question waits for a call to the main document. Those for frames are sent at once. */
export async function describeSpot(
  questions: Questions,
  inFrame: (frame: Target) => Promise<PageDocument | undefined>,
  document: PageDocument,
  point: Point,
): Promise<Spot | undefined> {
  const asked = Promise.all([questions.framesOf(document), questions.ask(document, 'describeAt', point)]);
  if (document.owner) questions.send();
  const [frames, found] = await asked;
  if (!found) return undefined;
  if (!('frame' in found)) {
    return { ...found, document, locator: joined(frames, found.locator), revealer: joined(frames, found.revealer) };
  }
  const inner = await inFrame({ document, id: found.frame }).catch(() => undefined);
  return inner && describeSpot(questions, inFrame, inner, found.point);
}

/** Where nothing can be named, the point itself stands. */
export function placeAt(entry: Entry, slot: Slot, point: Point, spot: Spot | undefined): void {
  const isNamed = spot?.locator !== undefined && !/^(html|body)$/.test(spot.locator[0]?.css ?? '');
  entry[slot] = isNamed ? spot.locator : undefined;
  entry[slot === 'target' ? 'position' : 'toPosition'] = isNamed
    ? (spot.position ?? (spot.kind === 'toggle' ? undefined : spot.clearPosition))
    : { x: point.x, y: point.y };
}

function joined(frames: FoundQuery[] | undefined, own: FoundQuery[] | undefined): FoundQuery[] | undefined {
  return frames && own && [...frames, ...own];
}
