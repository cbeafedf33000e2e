import type { Mark, Redrawing } from '../../protocol/extractApi';
import type { Box } from '../../protocol/pageApi';
import { toBase64 } from '../../protocol/toBase64';

const COLOURS = ['#d50000', '#0d47a1', '#1b5e20', '#6a1b9a', '#bf360c', '#00606b'];
/** Smoothing and compression smear a letter a little past its box. */
const MASK_MARGIN = 2;
const LABEL_HEIGHT = 15;
const LABEL_PADDING = 3;

/** Crops, scales, masks and marks a screenshot, in a canvas that is in no document, so the page has nothing to notice. */
export async function redraw(
  picture: string,
  { from, to, density, masks, marks, mimeType, quality }: Redrawing,
): Promise<string> {
  const bytes = Uint8Array.from(atob(picture), (character) => character.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const pixels = (length: number): number => Math.max(1, Math.round(length * density));
  const canvas = new OffscreenCanvas(pixels(to.width), pixels(to.height));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser gave no canvas to draw on.');
  // An offset of whole pixels keeps the picture sharp.
  context.translate(Math.round((from.x - to.x) * density), Math.round((from.y - to.y) * density));
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, pixels(from.width), pixels(from.height));
  bitmap.close();
  context.scale(density, density);
  context.translate(-from.x, -from.y);
  for (const { x, y, width, height } of masks) {
    context.fillRect(x - MASK_MARGIN, y - MASK_MARGIN, width + 2 * MASK_MARGIN, height + 2 * MASK_MARGIN);
  }
  drawMarks(context, marks, to);
  return toBase64(await canvas.convertToBlob({ type: mimeType, quality: quality / 100 }));
}

function drawMarks(context: OffscreenCanvasRenderingContext2D, marks: Mark[], area: Box): void {
  const colourOf = (index: number): string => COLOURS[index % COLOURS.length] ?? 'red';
  context.lineWidth = 2;
  for (const [index, { box }] of marks.entries()) {
    context.strokeStyle = colourOf(index);
    context.strokeRect(box.x, box.y, box.width, box.height);
  }
  context.font = 'bold 12px sans-serif';
  context.textBaseline = 'middle';
  const labels: Box[] = [];
  for (const [index, { ref, box }] of marks.entries()) {
    const label = placeLabel(context.measureText(ref).width + 2 * LABEL_PADDING, box, area, labels);
    labels.push(label);
    context.fillStyle = colourOf(index);
    context.fillRect(label.x, label.y, label.width, label.height);
    context.fillStyle = 'white';
    context.fillText(ref, label.x + LABEL_PADDING, label.y + label.height / 2 + 1);
  }
}

/** Above the box's left corner, or else at the first place around it that is in the picture and still free. */
function placeLabel(width: number, box: Box, area: Box, taken: Box[]): Box {
  const at = (x: number, y: number): Box => ({
    x: Math.max(area.x, Math.min(x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(y, area.y + area.height - LABEL_HEIGHT)),
    width,
    height: LABEL_HEIGHT,
  });
  const above = at(box.x - 1, box.y - LABEL_HEIGHT);
  const others = [at(box.x - 1, box.y + box.height), at(box.x + box.width, box.y), at(box.x, box.y)];
  return [above, ...others].find((place) => !taken.some((label) => meet(label, place))) ?? above;
}

function meet(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
