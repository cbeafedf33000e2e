// Tesseract wants dark text on one white ground. A page has light and dark text, on many grounds.

export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** In CSS pixels. The ground around a pixel is the median of the cells within `REACH` of its own. */
const CELL = 4;
const REACH = 4;
const LEVELS = 256;
/** Less than this is noise, or a gradient. */
const MIN_CONTRAST = 48;

/** A strip of an RGBA picture in grey: white where it is like its ground, and black where it differs most from that. */
export function inkOf({ width, data }: Pixels, top: number, height: number, density: number): Pixels {
  const grey = new Uint8Array(width * height);
  for (let index = 0, at = top * width * 4; index < grey.length; index++, at += 4) {
    grey[index] = (77 * (data[at] ?? 0) + 150 * (data[at + 1] ?? 0) + 29 * (data[at + 2] ?? 0)) >> 8;
  }
  const ink = new Uint8Array(grey.length);
  const cell = Math.max(1, Math.round(CELL * density));
  const reach = cell * REACH;
  for (let y = 0; y < height; y += cell) {
    const counts = new Int32Array(LEVELS);
    const count = (fromX: number, toX: number, change: number): void => {
      for (let row = Math.max(0, y - reach); row < Math.min(height, y + cell + reach); row++) {
        for (let x = Math.max(0, fromX); x < Math.min(width, toX); x++) {
          const level = grey[row * width + x] ?? 0;
          counts[level] = (counts[level] ?? 0) + change;
        }
      }
    };
    count(0, reach, 1);
    for (let x = 0; x < width; x += cell) {
      count(x + reach, x + reach + cell, 1);
      count(x - reach - cell, x - reach, -1);
      const { ground, contrast } = groundOf(counts);
      for (let row = y; row < Math.min(height, y + cell); row++) {
        for (let at = row * width + x; at < row * width + Math.min(width, x + cell); at++) {
          ink[at] = 255 - Math.min(255, (255 * Math.abs((grey[at] ?? 0) - ground)) / contrast);
        }
      }
    }
  }
  return { width, height, data: ink };
}

function groundOf(counts: Int32Array): { ground: number; contrast: number } {
  let left = counts.reduce((sum, count) => sum + count) / 2;
  const ground = counts.findIndex((count) => (left -= count) <= 0);
  const darkest = counts.findIndex(Boolean);
  const lightest = counts.findLastIndex(Boolean);
  return { ground, contrast: Math.max(MIN_CONTRAST, ground - darkest, lightest - ground) };
}

/** Smoothly enlarged, as a file in the simplest format that Tesseract reads. */
export function enlargedPgm({ width, height, data }: Pixels, scale: number): Buffer {
  const pixels = Buffer.alloc(width * height * scale * scale);
  const at = (x: number, y: number): number => data[Math.min(y, height - 1) * width + Math.min(x, width - 1)] ?? 0;
  let index = 0;
  for (let row = 0; row < height * scale; row++) {
    const [y, down] = [Math.floor(row / scale), (row % scale) / scale];
    for (let column = 0; column < width * scale; column++) {
      const x = Math.floor(column / scale);
      const across = (column % scale) / scale;
      const upper = at(x, y) * (1 - across) + at(x + 1, y) * across;
      const lower = at(x, y + 1) * (1 - across) + at(x + 1, y + 1) * across;
      pixels[index++] = upper * (1 - down) + lower * down;
    }
  }
  return Buffer.concat([Buffer.from(`P5\n${width * scale} ${height * scale}\n255\n`), pixels]);
}
