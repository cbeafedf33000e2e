import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { Box } from '../../protocol/pageApi';
import { within } from '../../protocol/within';
import type { Extractor } from '../extract/extractor';
import { ignoreDocumentGone } from '../pageDocument';
import type { Turn } from '../turn';
import { areaOf, layoutOf, type Area, type Subject } from './area';
import { encloses } from './boxes';
import { findMarks, type NamedMark } from './marks';
import { checkLastFrame, shootWithMasks } from './pictureMasks';
import { sieveOf, type Sieve } from './sieve';
import { lastFrame, whileDrawing, withSpareSession } from './stall';

const QUALITY = 80;
/** Models refuse a picture with a side over 8,000 pixels, or of over 5 MB as base64. */
const MAX_INLINE_SIDE = 7680;
const MAX_INLINE_BASE64 = 5_000_000;
const MAX_SAVED_SIDE = 16_384;
const MAX_SHRINKS = 3;
const ANSWER_LIMIT_MS = 5000;
const DRAW_LIMIT_MS = 5000;
const DRAW_MS_PER_MEGAPIXEL = 1000;

export interface ScreenshotRequest {
  subject: Subject;
  format: 'jpeg' | 'png';
  hasMarks: boolean;
  /** A picture for a model has one pixel for each CSS pixel, as `x` and `y` in an action do. A file has the device's. */
  isForFile: boolean;
  /** Asks for OCR where the options do not. */
  hasOcr?: boolean | undefined;
  /** It is not redacted: a person's own copy, or one for a caller whose scope grants exact data. */
  isExact?: boolean;
}

export interface Screenshot {
  mimeType: string;
  base64: string;
  /** The part of the page, in CSS pixels. Undefined for the last frame of a page that has stalled. */
  box?: Box;
  marks: NamedMark[];
  remarks: string[];
  isMasked: boolean;
  /** It shows all that was asked for. */
  isWhole: boolean;
}

interface Plan {
  area: Area;
  format: ScreenshotRequest['format'];
  marks: NamedMark[];
  /** The picture's pixels for each CSS pixel. */
  density: number;
  sieve: Sieve | undefined;
}

export async function takeScreenshot(
  turn: Turn,
  extractor: Extractor,
  request: ScreenshotRequest,
): Promise<Screenshot> {
  const { subject, format, hasMarks, isForFile } = request;
  const sieve = request.isExact ? undefined : sieveOf(turn.tab.session, request.hasOcr);
  const stalled = (): Promise<Screenshot> => stalledScreenshot(turn, extractor.assetsDir, request, sieve);
  const layout = await within(ANSWER_LIMIT_MS, layoutOf(turn, extractor).catch(ignoreDocumentGone));
  if (!layout) return stalled();
  if (subject === 'fullPage' && layout.inView.width < layout.viewport.width) await dropScrollbar(turn);

  const maxSide = isForFile ? Math.floor(MAX_SAVED_SIDE / layout.pixelRatio) : MAX_INLINE_SIDE;
  const area = await areaOf(turn, extractor, subject, maxSide);
  const { box, remarks } = area;
  const isWhole = remarks.length === 0;
  const marks = hasMarks ? await findMarks(turn, extractor, box, area.scroll) : [];
  let density = isForFile ? layout.pixelRatio * layout.pageScale : 1;
  for (let shrinks = 0; shrinks <= MAX_SHRINKS; shrinks++) {
    const drawing = await draw(turn, extractor, { area, format, marks, density, sieve });
    if (!drawing) return stalled();
    const { base64, isMasked } = drawing;
    if (isForFile || base64.length <= MAX_INLINE_BASE64) {
      if (shrinks > 0) remarks.push(`It is scaled to ${Math.round(density * 100)}% to fit in a reply.`);
      if (isMasked) remarks.push('Black boxes cover sensitive values.');
      return { mimeType: `image/${format}`, base64, box, marks, remarks, isMasked, isWhole };
    }
    density *= 0.85 * Math.sqrt(MAX_INLINE_BASE64 / base64.length);
  }
  throw new TillerError('too_large', 'The picture is too large for a reply. Pass a path.');
}

/** Chromium takes the scrollbar away as it first draws beyond the viewport, and the content moves. So that comes first. */
async function dropScrollbar(turn: Turn): Promise<void> {
  const clip = { x: 0, y: 0, width: 1, height: 1, scale: 1 };
  const shot = turn.send('Page.captureScreenshot', { clip, captureBeyondViewport: true }).catch(ignoreCdpError);
  await whileDrawing(turn, shot, DRAW_LIMIT_MS);
}

/**
 * Undefined if the browser does not draw in time. To clip a screenshot Chromium resizes the view for a moment, which
 * the page and a person watching can notice. So what is in view is taken whole, and cropped afterwards.
 */
async function draw(
  turn: Turn,
  extractor: Extractor,
  { area, format, marks, density, sieve }: Plan,
): Promise<Pick<Screenshot, 'base64' | 'isMasked'> | undefined> {
  const { box, viewport, inView, zoom, pixelRatio } = area;
  const isInView = box === viewport || encloses(inView, box);
  const from = isInView ? viewport : box;
  const needsCropOrScale = isInView && (box !== viewport || density !== pixelRatio * area.pageScale);
  const isFinal = (mustBePng: boolean): boolean =>
    marks.length === 0 && !needsCropOrScale && (!mustBePng || format === 'png');
  const scale = density / pixelRatio;
  const clip = { x: box.x * zoom, y: box.y * zoom, width: box.width * zoom, height: box.height * zoom, scale };
  const limitMs = DRAW_LIMIT_MS + ((box.width * box.height * density ** 2) / 1e6) * DRAW_MS_PER_MEGAPIXEL;
  const shoot = (mustBePng: boolean): Promise<string | undefined> => {
    const isUsedAsItIs = isFinal(mustBePng);
    const options: Protocol.Page.CaptureScreenshotRequest = {
      ...(isUsedAsItIs && format === 'jpeg'
        ? { format, quality: QUALITY }
        : { format: 'png', optimizeForSpeed: !isUsedAsItIs }),
      ...(!isInView && { clip, captureBeyondViewport: true }),
    };
    const through = async (cdp: CdpSession): Promise<string | undefined> => {
      const shot = turn.run(() => cdp.send('Page.captureScreenshot', options)).catch(ignoreCdpError);
      return (await whileDrawing(turn, shot, limitMs))?.data;
    };
    // The tab's session draws at the size and density that it emulates, even after a raw client has set others.
    return isInView && density <= area.pageScale ? withSpareSession(turn, through) : through(turn.tab.cdp);
  };
  const picture = sieve
    ? await shootWithMasks(turn, extractor, sieve, { area, from, shoot })
    : { base64: await shoot(false), masks: [], hadToBePng: false };
  if (!picture?.base64) return undefined;
  const { base64, masks, hadToBePng } = picture;
  const isMasked = masks.length > 0;
  if (isFinal(hadToBePng) && !isMasked) return { base64, isMasked };
  const redrawing = { from, to: box, density, masks, marks, mimeType: `image/${format}`, quality: QUALITY };
  const redrawn = await turn.run(() => extractor.call(turn.tab.documents.main, 'redraw', base64, redrawing));
  return { base64: redrawn, isMasked };
}

async function stalledScreenshot(
  turn: Turn,
  assetsDir: string,
  { format, subject, hasMarks }: ScreenshotRequest,
  sieve: Sieve | undefined,
): Promise<Screenshot> {
  const frameAs = async (type: typeof format): Promise<string> => {
    const frame = await lastFrame(turn, type, QUALITY);
    if (frame !== undefined) return frame;
    const cause = 'The page draws nothing: its script may be stuck, or its window minimised.';
    throw new TillerError('timeout', `${cause} Try browser_snapshot, or close the tab.`);
  };
  const base64 = await frameAs(format);
  if (sieve) await checkLastFrame(turn, assetsDir, sieve, format === 'png' ? base64 : await frameAs('png'));
  const lacking = subject !== 'viewport' || hasMarks ? ', in place of what you asked for' : '';
  const remarks = [`The page is busy or is not drawing. This is the viewport as it was last drawn${lacking}.`];
  return { mimeType: `image/${format}`, base64, marks: [], remarks, isMasked: false, isWhole: false };
}
