import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { Picture } from '../../protocol/extractApi';
import type { Box } from '../../protocol/pageApi';
import type { Extractor } from '../extract/extractor';
import type { Turn } from '../turn';
import { areaOf, type Area, type Subject } from './area';
import { findMarks, type NamedMark } from './marks';
import { inTime, lastFrame } from './stall';

const QUALITY = 80;
/** Models refuse a picture with a side over 8,000 pixels, or of over 5 MB as base64. */
const MAX_INLINE_SIDE = 7680;
const MAX_INLINE_BASE64 = 5_000_000;
const MAX_SAVED_SIDE = 16_384;
const MAX_SHRINKS = 3;
const ANSWER_LIMIT_MS = 3000;
const DRAW_LIMIT_MS = 5000;
const DRAW_MS_PER_MEGAPIXEL = 1000;

export interface ScreenshotRequest {
  subject: Subject;
  format: 'jpeg' | 'png';
  hasMarks: boolean;
  /** A picture for a model has one pixel for each CSS pixel, as `x` and `y` in an action do. A file has the device's. */
  isForFile: boolean;
}

export interface Screenshot extends Picture {
  /** The part of the page, in CSS pixels. Undefined for the last frame of a page that has stalled. */
  box?: Box;
  marks: NamedMark[];
  remarks: string[];
}

export async function takeScreenshot(
  turn: Turn,
  extractor: Extractor,
  request: ScreenshotRequest,
): Promise<Screenshot> {
  const { subject, format, hasMarks, isForFile } = request;
  const mimeType = `image/${format}`;
  const pixelRatio = await inTime(pixelRatioOf(turn), ANSWER_LIMIT_MS);
  if (pixelRatio === undefined) return stalledScreenshot(turn, request);

  const area = await areaOf(
    turn,
    extractor,
    subject,
    isForFile ? Math.floor(MAX_SAVED_SIDE / pixelRatio) : MAX_INLINE_SIDE,
  );
  const { box, remarks } = area;
  const marks = hasMarks ? await findMarks(turn, extractor, box, area.scroll) : [];
  let share = 1;
  for (let shrinks = 0; ; shrinks++) {
    const plain = await draw(turn, area, marks.length > 0 ? 'png' : format, isForFile ? 1 : share / pixelRatio);
    if (plain === undefined) return stalledScreenshot(turn, request);
    const mark = (): Promise<string> =>
      extractor.call(turn.tab.documents.main, 'drawMarks', { mimeType, base64: plain }, box, marks, QUALITY);
    const base64 = marks.length > 0 ? await turn.run(mark) : plain;
    if (isForFile || base64.length <= MAX_INLINE_BASE64) {
      if (share < 1) remarks.push(`It is scaled to ${Math.round(share * 100)}% to fit in a reply.`);
      return { mimeType, base64, box, marks, remarks };
    }
    if (shrinks === MAX_SHRINKS) {
      throw new TillerError('too_large', 'The picture is too large for a reply. Pass a path.');
    }
    share *= 0.85 * Math.sqrt(MAX_INLINE_BASE64 / base64.length);
  }
}

/** It is also the first question to the page, so shows whether that still answers. */
async function pixelRatioOf(turn: Turn): Promise<number> {
  const { result } = await turn.run(async () => {
    const { objectId } = await turn.tab.documents.main.world();
    return turn.tab.cdp.send('Runtime.callFunctionOn', { objectId, functionDeclaration: '() => devicePixelRatio' });
  });
  return Number(result.value);
}

/** Undefined if the browser does not draw in time. */
async function draw(turn: Turn, area: Area, format: 'jpeg' | 'png', scale: number): Promise<string | undefined> {
  const { box, viewport, zoom } = area;
  const isBeyond =
    box.x < viewport.x - 1 ||
    box.y < viewport.y - 1 ||
    box.x + box.width > viewport.x + viewport.width + 1 ||
    box.y + box.height > viewport.y + viewport.height + 1;
  const clip = { x: box.x * zoom, y: box.y * zoom, width: box.width * zoom, height: box.height * zoom, scale };
  const shot = turn.send('Page.captureScreenshot', {
    format,
    quality: format === 'jpeg' ? QUALITY : undefined,
    clip,
    // This resizes the page for a moment, so is used only where it must be.
    captureBeyondViewport: isBeyond,
  });
  const limitMs = DRAW_LIMIT_MS + ((box.width * box.height) / 1e6) * DRAW_MS_PER_MEGAPIXEL;
  return (await inTime(shot.catch(ignoreCdpError), limitMs))?.data || undefined;
}

async function stalledScreenshot(turn: Turn, { format, subject, hasMarks }: ScreenshotRequest): Promise<Screenshot> {
  const base64 = await turn.run(() => lastFrame(turn, format, QUALITY));
  if (base64 === undefined) {
    const cause = 'The page draws nothing: its script may be stuck, or its window minimised.';
    throw new TillerError('timeout', `${cause} Try browser_snapshot, or close the tab.`);
  }
  const lacking = subject !== 'viewport' || hasMarks ? ', in place of what you asked for' : '';
  const remarks = [`The page is busy or is not drawing. This is the viewport as it was last drawn${lacking}.`];
  return { mimeType: `image/${format}`, base64, marks: [], remarks };
}
