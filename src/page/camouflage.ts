import { lineageOf, parentOf } from './flatTree';
import { overlaps, type Rect } from './rect';

const CLEAR = 'rgba(0, 0, 0, 0)';
const WHITE = 'rgb(255, 255, 255)';
/** Out of 255, in each channel. */
const MAX_UNSEEN_STEP = 8;
const PICTURES = new Set(['img', 'video', 'canvas', 'svg', 'iframe', 'object', 'embed']);

/** Painters are filed by horizontal band, so that each text is compared with the few that are near it. */
const BAND_PX = 500;
const MAX_BANDS = 2000;

interface Painter {
  element: Element;
  box: Rect;
}

/**
 * Finds text in the colour of what is behind it. Anything else that might be drawn there counts as a contrast,
 * since leaving out real text is the worse mistake. It remembers styles, so it serves one reading of the page.
 */
export class Camouflage {
  readonly #backdrops = new Map<Element, { holder: Element; colour: string }>();
  readonly #channels = new Map<string, number[]>();
  readonly #painters = new Map<Element, Map<number, Painter[]>>();

  hides(element: Element, style: CSSStyleDeclaration, place: Rect, ink = style.webkitTextFillColor): boolean {
    const { holder, colour } = this.#backdropOf(element, style);
    if (!this.#areAlike(colour, ink) || element instanceof SVGElement) return false;
    if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return false;
    const around = [...lineageOf(element)];
    const upToHolder = around.slice(0, around.indexOf(holder) + 1);
    const isOnHolder = holder === document.documentElement || overlaps(holder.getBoundingClientRect(), place);
    if (!isOnHolder || upToHolder.some(drawsMoreThanColour)) return false;
    const near = bandsOf(place).flatMap((band) => this.#paintersIn(holder).get(band) ?? []);
    return !near.some((other) => overlaps(other.box, place) && !around.includes(other.element));
  }

  #areAlike(colour: string, ink: string): boolean {
    if (colour === ink) return true;
    const [behind, front] = [this.#channelsOf(colour), this.#channelsOf(ink)];
    const isClose = (channel: number, index: number): boolean =>
      Math.abs(channel - (front[index] ?? NaN)) <= MAX_UNSEEN_STEP;
    return behind.length > 0 && behind.every(isClose);
  }

  /** Empty for a colour that is not opaque. */
  #channelsOf(colour: string): number[] {
    let channels = this.#channels.get(colour);
    if (!channels) {
      channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(colour)?.slice(1).map(Number) ?? [];
      this.#channels.set(colour, channels);
    }
    return channels;
  }

  #backdropOf(element: Element, style?: CSSStyleDeclaration): { holder: Element; colour: string } {
    const known = this.#backdrops.get(element);
    if (known) return known;
    const { backgroundColor } = style ?? getComputedStyle(element);
    const parent = backgroundColor === CLEAR ? parentOf(element) : undefined;
    const colour = backgroundColor === CLEAR && !parent ? canvasColour() : backgroundColor;
    const backdrop = parent ? this.#backdropOf(parent) : { holder: element, colour };
    this.#backdrops.set(element, backdrop);
    return backdrop;
  }

  #paintersIn(holder: Element): Map<number, Painter[]> {
    const known = this.#painters.get(holder);
    if (known) return known;
    const byBand = new Map<number, Painter[]>();
    for (const element of [...holder.querySelectorAll('*:not(form)')].filter(mayPaint)) {
      const box = element.getBoundingClientRect();
      for (const band of bandsOf(box)) {
        const painters = byBand.get(band) ?? [];
        painters.push({ element, box });
        byBand.set(band, painters);
      }
    }
    this.#painters.set(holder, byBand);
    return byBand;
  }
}

function bandsOf({ top, bottom }: Rect): number[] {
  const first = Math.floor(top / BAND_PX);
  const count = Math.min(Math.floor(bottom / BAND_PX) - first + 1, MAX_BANDS);
  return Array.from({ length: count }, (_, index) => first + index);
}

/** A frame's canvas is clear, and shows the page around it. */
function canvasColour(): string {
  const declared = document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '';
  const mayBeDark = `${getComputedStyle(document.documentElement).colorScheme} ${declared}`.includes('dark');
  return mayBeDark || window.parent !== window ? CLEAR : WHITE;
}

function drawsMoreThanColour(element: Element): boolean {
  const { backgroundImage, boxShadow, filter, mixBlendMode, borderImageSource } = getComputedStyle(element);
  const hasEffect = [backgroundImage, filter, borderImageSource].some((value) => value !== 'none');
  const hasPseudo = ['::before', '::after'].some((pseudo) => getComputedStyle(element, pseudo).content !== 'none');
  return hasEffect || hasPseudo || boxShadow.includes('inset') || mixBlendMode !== 'normal';
}

function mayPaint(element: Element): boolean {
  if (PICTURES.has(element.localName) || element.localName.includes('-')) return true;
  const { backgroundColor, backgroundImage, position } = getComputedStyle(element);
  return backgroundColor !== CLEAR || backgroundImage !== 'none' || position === 'absolute';
}
