import { lent } from '../joined/lent';

/** Rounding makes boxes differ by this much. */
export const SLACK = 1;

const REPLACED = /^(img|video|canvas|svg|iframe|embed|object|input|select|textarea)$/;
const MAX_SEARCHED = 3000;

/** Why an element cannot be narrower. */
export interface Rigidity {
  element: Element;
  width: number;
  reason: string;
  properties: string[];
}

export function px(length: number): string {
  return `${Math.round(length)}px`;
}

/** A value before layout has had its say: `auto` and percentages are still there. */
export function declared(element: Element, property: string): string {
  return element.computedStyleMap().get(property)?.toString() ?? '';
}

export function widthOf(element: Element): number {
  return element.getBoundingClientRect().width;
}

/** Padding and border, left and right. */
export function edgesOf(style: CSSStyleDeclaration): number {
  const edges = [style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth];
  return edges.reduce((sum, edge) => sum + (parseFloat(edge) || 0), 0);
}

export function isUnwrappedRow(style: CSSStyleDeclaration): boolean {
  return style.display.endsWith('flex') && style.flexDirection.startsWith('row') && style.flexWrap === 'nowrap';
}

/** A width that the element's own styles, or its nature, insist on. */
export function ownRigidity(element: Element): Rigidity | undefined {
  const style = getComputedStyle(element);
  const width = widthOf(element);
  const isReplaced = REPLACED.test(element.localName);
  if (width === 0 || (style.display === 'inline' && !isReplaced)) return undefined;
  const setWidth = style.boxSizing === 'content-box' ? width - edgesOf(style) : width;
  const holds = (property: string): boolean => {
    const value = declared(element, property);
    const length = /^[\d.]+px$/.test(value) ? parseFloat(value) : 0;
    // Tables and buttons measure their border box, whatever they say.
    return length > 0 && [setWidth, width].some((actual) => Math.abs(actual - length) <= SLACK);
  };
  const reason = `is ${px(width)} wide`;
  const padding = setWidth < width ? ['padding-left', 'padding-right', 'box-sizing'] : [];
  if (holds('min-width')) return { element, width, reason, properties: ['min-width', ...padding] };
  if (holds('flex-basis')) return { element, width, reason, properties: ['flex-basis', 'flex-shrink'] };
  if (holds('width')) return { element, width, reason, properties: ['width', 'flex-shrink', ...padding] };
  if (!isReplaced || declared(element, 'width') !== 'auto') return undefined;
  const natural = `${reason} by its own size, and no max-width holds it in`;
  return { element, width, reason: natural, properties: ['width', 'max-width', 'height', 'aspect-ratio'] };
}

export function textRectsOf(element: Element): DOMRect[] {
  const range = new Range();
  return lent.childrenOf(element).flatMap((child) => {
    if (!(child instanceof Text) || !child.data.trim()) return [];
    range.selectNodeContents(child);
    return [range.getBoundingClientRect()];
  });
}

export function unbrokenText(element: Element, width: number): Rigidity {
  return getComputedStyle(element).getPropertyValue('text-wrap-mode') === 'nowrap'
    ? { element, width, reason: `has ${px(width)} of text that may not wrap`, properties: ['text-wrap-mode'] }
    : {
        element,
        width,
        reason: `has a word of ${px(width)}, and no overflow-wrap lets it break`,
        properties: ['overflow-wrap', 'word-break'],
      };
}

/** The longest stretch of the element's own text that cannot be broken. */
function textRigidity(element: Element): Rigidity | undefined {
  const mayWrap = getComputedStyle(element).getPropertyValue('text-wrap-mode') !== 'nowrap';
  const range = new Range();
  const widths = lent.childrenOf(element).map((child) => {
    if (!(child instanceof Text) || !child.data.trim()) return 0;
    range.selectNodeContents(child);
    if (mayWrap) {
      const [longest] = [...child.data.matchAll(/\S+/g)].sort((a, b) => b[0].length - a[0].length);
      range.setStart(child, longest?.index ?? 0);
      range.setEnd(child, (longest?.index ?? 0) + (longest?.[0].length ?? 0));
      if (range.getClientRects().length > 1) return 0;
    }
    return range.getBoundingClientRect().width;
  });
  const width = widths.reduce((most, each) => Math.max(most, each), 0);
  return width > 0 ? unbrokenText(element, width) : undefined;
}

export function gridRigidity(element: Element): Rigidity | undefined {
  const style = getComputedStyle(element);
  if (!style.display.endsWith('grid')) return undefined;
  const tracks = [...style.gridTemplateColumns.matchAll(/([\d.]+)px/g)].map(([, track]) => Number(track));
  const gaps = (tracks.length - 1) * (parseFloat(style.columnGap) || 0);
  const width = tracks.reduce((sum, track) => sum + track, gaps);
  const properties = ['grid-template-columns', 'grid-auto-columns', 'grid-auto-flow', 'column-gap'];
  return { element, width, reason: `has grid columns that take ${px(width)}`, properties };
}

export function hasFixedColumns(element: Element): boolean {
  return /[1-9][\d.]*px/.test(declared(element, 'grid-template-columns') + declared(element, 'grid-auto-columns'));
}

/** Of all that is in the flow inside an element, what needs the most room. */
export function widestRigidIn(root: Element): Rigidity | undefined {
  const found = [textRigidity(root)];
  const waiting = lent.childElementsOf(root);
  for (const element of waiting) {
    const { display, position } = getComputedStyle(element);
    if (display === 'none' || position === 'absolute' || position === 'fixed') continue;
    const rigidity = ownRigidity(element) ?? (hasFixedColumns(element) ? gridRigidity(element) : undefined);
    found.push(rigidity ?? textRigidity(element));
    if (rigidity || waiting.length >= MAX_SEARCHED) continue;
    waiting.push(...lent.childElementsOf(element).slice(0, MAX_SEARCHED));
  }
  return found.filter((each) => each !== undefined).sort((a, b) => b.width - a.width)[0];
}
