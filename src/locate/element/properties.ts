import type { StyleFacts } from '../../protocol/elementApi';

const INHERITED = new RegExp(
  `^(${[
    '--.*|color|color-scheme|accent-color|caret-.*|cursor|direction|visibility|pointer-events|quotes|tab-size',
    'font-.*|line-height|line-break|letter-spacing|word-spacing|word-break|overflow-wrap|hyphen.*|white-space-collapse',
    'text-(align.*|indent|justify|orientation|rendering|shadow|size-adjust|transform|wrap-.*|emphasis-.*|underline-.*)',
    'list-style-.*|border-collapse|-webkit-border-.*-spacing|caption-side|empty-cells|orphans|widows|writing-mode',
    'fill.*|stroke.*|marker-.*|paint-order|image-rendering|scrollbar-color|interpolate-size|interactivity',
    '-webkit-(font-smoothing|tap-highlight-color|text-fill-color|text-stroke-.*|text-security)',
  ].join('|')})$`,
);

const OPPOSITE = { top: 'bottom', bottom: 'top', left: 'right', right: 'left' } as const;
type Side = keyof typeof OPPOSITE;
type Flow = Pick<StyleFacts, 'writingMode' | 'direction'>;

export function isInherited(longhand: string): boolean {
  return INHERITED.test(longhand);
}

/** `margin-inline-start` and `margin-left` compete for one value, so both go by the physical name. */
export function physicalOf(longhand: string, flow: Flow): string {
  if (longhand.startsWith('--')) return longhand;
  const isVertical = !flow.writingMode.startsWith('horizontal');
  const isAcross = (axis: string): boolean => (axis === 'inline') !== isVertical;
  return longhand
    .replace(
      /^(.*?)(inline|block)-size$/,
      (_, start: string, axis: string) => start + (isAcross(axis) ? 'width' : 'height'),
    )
    .replace(/^(overflow|overscroll-behavior)-(inline|block)$/, (_, start: string, axis: string) => {
      return `${start}-${isAcross(axis) ? 'x' : 'y'}`;
    })
    .replace(/^border-(start|end)-(start|end)-radius$/, (_, block: string, inline: string) => {
      const sides = [sideOf('block', block, flow), sideOf('inline', inline, flow)];
      return `border-${(isVertical ? sides.reverse() : sides).join('-')}-radius`;
    })
    .replace(/(?:inset-)?(inline|block)-(start|end)/, (_, axis: string, end: string) => sideOf(axis, end, flow));
}

function sideOf(axis: string, end: string, { writingMode, direction }: Flow): Side {
  const isVertical = !writingMode.startsWith('horizontal');
  const blockStart = isVertical ? (writingMode.endsWith('rl') ? 'right' : 'left') : 'top';
  const forwardStart = isVertical ? (writingMode === 'sideways-lr' ? 'bottom' : 'top') : 'left';
  const inlineStart = direction === 'rtl' ? OPPOSITE[forwardStart] : forwardStart;
  const start = axis === 'block' ? blockStart : inlineStart;
  return end === 'start' ? start : OPPOSITE[start];
}
