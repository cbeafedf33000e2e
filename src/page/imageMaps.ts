import type { Rect } from './rect';

/** The links that an image's map lays over it. */
export function areasOf(image: Element): HTMLAreaElement[] {
  const name = image.getAttribute('usemap')?.slice(1);
  const map = name ? document.querySelector(`map[name="${CSS.escape(name)}"]`) : null;
  return [...(map?.querySelectorAll<HTMLAreaElement>('area[href]') ?? [])];
}

/** An area has no box of its own, only coordinates on its image. */
export function boundsOfArea(area: HTMLAreaElement): Rect | undefined {
  const image = [...document.querySelectorAll('img[usemap]')].find((candidate) => areasOf(candidate).includes(area));
  const box = image?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!box || numbers.length < 3) return box;
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = area.shape.startsWith('circ') ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_value, index) => index % 2 === 0).map((value) => box.left + value);
  const ys = corners.filter((_value, index) => index % 2 === 1).map((value) => box.top + value);
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}
