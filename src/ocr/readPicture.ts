import path from 'node:path';
import { PNG } from 'pngjs';
import { createWorker, OEM, PSM } from 'tesseract.js';
import type { OcrLines, OcrRequest } from '../protocol/ocrApi';
import { enlargedPgm, inkOf } from './ink';

/** Tesseract misreads text at the size that screens have it. */
const WANTED_DENSITY = 2;
/** A long picture is read in strips, which bounds the memory. Both are in CSS pixels. */
const STRIP_HEIGHT = 1600;
const STRIP_OVERLAP = 100;

export async function readPicture({ png, density }: OcrRequest): Promise<OcrLines> {
  // With a folder for its data and no cache, tesseract.js downloads nothing and writes nothing.
  const paths = { workerPath: path.join(__dirname, 'worker.js'), langPath: __dirname };
  const starting = createWorker('eng', OEM.LSTM_ONLY, { ...paths, cacheMethod: 'none' });
  const picture = PNG.sync.read(Buffer.from(png));
  const worker = await starting;
  await worker.setParameters({
    tessedit_pageseg_mode: PSM.SPARSE_TEXT,
    tessedit_do_invert: '0',
    user_defined_dpi: '192',
  });

  const scale = Math.max(1, Math.round(WANTED_DENSITY / density));
  const [height, overlap] = [Math.round(STRIP_HEIGHT * density), Math.round(STRIP_OVERLAP * density)];
  const lines: OcrLines = [];
  for (let top = 0; top === 0 || top + overlap < picture.height; top += height - overlap) {
    const ink = inkOf(picture, top, Math.min(height, picture.height - top), density);
    const { data } = await worker.recognize(enlargedPgm(ink, scale), {}, { text: false, blocks: true });
    for (const { words } of data.blocks?.flatMap(({ paragraphs }) => paragraphs.flatMap((each) => each.lines)) ?? []) {
      lines.push(
        words.map(({ text, bbox: { x0, y0, x1, y1 } }) => ({
          text,
          box: { x: x0 / scale, y: top + y0 / scale, width: (x1 - x0) / scale, height: (y1 - y0) / scale },
        })),
      );
    }
  }
  return lines;
}
