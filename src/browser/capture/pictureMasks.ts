import { TillerError } from '../../protocol/errors';
import type { Box } from '../../protocol/pageApi';
import type { Extractor } from '../extract/extractor';
import type { Turn } from '../turn';
import type { Area } from './area';
import { common, hull } from './boxes';
import { ocrBoxes } from './ocrBoxes';
import { sensitiveBoxes } from './sensitiveBoxes';
import type { Sieve } from './sieve';

/** Where a PNG's header has its width. */
const PNG_WIDTH_AT = 16;

export interface MaskedPicture {
  base64: string;
  /** What has to be painted over, in the page's coordinates. */
  masks: Box[];
  /** OCR has read it, and takes no other format. */
  hadToBePng: boolean;
}

export interface Shooting {
  area: Area;
  /** The part of the page that the picture shows. */
  from: Box;
  /** Undefined if the browser does not draw. */
  shoot: (mustBePng: boolean) => Promise<string | undefined>;
}

/** Takes a picture, and finds what must not show in it. The page is measured before and after, since it may move. */
export async function shootWithMasks(
  turn: Turn,
  extractor: Extractor,
  sieve: Sieve,
  { area, from, shoot }: Shooting,
): Promise<MaskedPicture | undefined> {
  const before = await sensitiveBoxes(turn, extractor, sieve.redactor);
  const needsOcr = sieve.needsOcr || before.showsPdf;
  const base64 = await shoot(needsOcr);
  if (base64 === undefined) return undefined;
  const after = await sensitiveBoxes(turn, extractor, sieve.redactor);
  const masks = boxesBetween(before.boxes, after.boxes);
  if (needsOcr) {
    const png = Buffer.from(base64, 'base64');
    const density = png.readUInt32BE(PNG_WIDTH_AT) / from.width;
    for (const { x, y, width, height } of await ocrBoxes(turn, extractor.assetsDir, sieve.redactor, { png, density })) {
      masks.push({
        x: from.x + x / density,
        y: from.y + y / density,
        width: width / density,
        height: height / density,
      });
    }
  }
  return { base64, masks: masks.filter((mask) => common(mask, area.box)), hadToBePng: needsOcr };
}

/** The whole way of anything that moved. */
function boxesBetween(before: Box[], after: Box[]): Box[] {
  if (before.length !== after.length) return [...before, ...after];
  return before.map((box, index) => hull(box, after[index] ?? box));
}

/** A page that has stalled can neither be measured nor paint a mask, so its last frame must have nothing to hide. */
export async function checkLastFrame(turn: Turn, assetsDir: string, sieve: Sieve, base64: string): Promise<void> {
  const boxes = await ocrBoxes(turn, assetsDir, sieve.redactor, { png: Buffer.from(base64, 'base64'), density: 1 });
  if (boxes.length === 0) return;
  const cause = 'The picture is withheld: it shows a sensitive value, and the page is too busy for that to be masked.';
  throw new TillerError('redaction_failed', `${cause} Try again, or close the tab.`);
}
