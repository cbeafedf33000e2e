import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { Box } from '../../protocol/pageApi';
import type { Extractor } from '../extract/extractor';
import { boxesOf, type Target } from '../target';
import type { Turn } from '../turn';
import { common, shownBoxesOf } from './boxes';

export type Subject = 'viewport' | 'fullPage' | Target;

/** Boxes are in CSS pixels from the page's top left corner. */
export interface Layout {
  /** With its scrollbars, as a screenshot shows it. */
  viewport: Box;
  /** The part of the viewport that shows the page. */
  inView: Box;
  /** Where the page's own coordinates start. It differs from `viewport` while the page is pinched. */
  scroll: { x: number; y: number };
  page: Box;
  /** The browser's zoom. */
  zoom: number;
  pixelRatio: number;
  /** 1 unless the page is pinched, or shrunk to fit a phone. */
  pageScale: number;
}

export interface Area extends Layout {
  box: Box;
  /** Says what is missing from it. */
  remarks: string[];
}

export async function layoutOf(turn: Turn, extractor: Extractor): Promise<Layout> {
  const [{ cssVisualViewport: visual, cssLayoutViewport: layout, cssContentSize: page }, window] = await Promise.all([
    turn.send('Page.getLayoutMetrics'),
    turn.run(() => extractor.call(turn.tab.documents.main, 'windowSize')),
  ]);
  const inView = { x: visual.pageX, y: visual.pageY, width: visual.clientWidth, height: visual.clientHeight };
  const width = inView.width + (window.width - layout.clientWidth);
  const height = inView.height + (window.height - layout.clientHeight);
  const scroll = { x: layout.pageX, y: layout.pageY };
  return {
    viewport: { ...inView, width, height },
    inView,
    scroll,
    page,
    zoom: visual.zoom ?? 1,
    pixelRatio: window.pixelRatio,
    pageScale: visual.scale,
  };
}

/** The part of the page to picture, no longer than `maxSide` either way. An element is scrolled to first. */
export async function areaOf(turn: Turn, extractor: Extractor, subject: Subject, maxSide: number): Promise<Area> {
  if (typeof subject === 'object') return withinLimit(await areaOfElement(turn, extractor, subject), maxSide);
  const layout = await layoutOf(turn, extractor);
  if (subject === 'viewport') return { ...layout, box: layout.viewport, remarks: [] };
  return withinLimit({ ...layout, box: layout.page, remarks: [] }, maxSide);
}

async function areaOfElement(turn: Turn, extractor: Extractor, { document, id }: Target): Promise<Area> {
  await turn.call(document, 'verify', id);
  const scrollTo = (objectId: string): Promise<unknown> =>
    document.cdp.send('DOM.scrollIntoViewIfNeeded', { objectId });
  // The browser refuses an element that has no box, which is told below.
  await turn.run(() => document.withElement(id, scrollTo).catch(ignoreCdpError));
  // A frame in another process scrolls its parents a moment later.
  for (let next = document.owner; next; next = next.document.owner) await turn.call(next.document, 'nextActivity');

  const [[shown], [whole], layout] = await Promise.all([
    shownBoxesOf(turn, extractor, document, [id]),
    boxesOf(turn, document, [id]),
    layoutOf(turn, extractor),
  ]);
  const box = shown && common({ ...shown, x: shown.x + layout.scroll.x, y: shown.y + layout.scroll.y }, layout.page);
  if (!box) throw new TillerError('not_visible', 'The element is hidden or has no size. Reveal it, then try again.');
  const remarks = shown.isCovered ? ['Something lies over the element.'] : [];
  if (whole && (whole.width - box.width > 1 || whole.height - box.height > 1)) {
    remarks.push('Its container shows only this part of it. Scroll that to see more.');
  }
  return { ...layout, box, remarks };
}

/** Of something too large, the part that starts where the page is scrolled to, so that scrolling reaches the rest. */
function withinLimit(area: Area, maxSide: number): Area {
  const { box, viewport } = area;
  if (box.width <= maxSide && box.height <= maxSide) return area;
  const width = Math.min(box.width, maxSide);
  const height = Math.min(box.height, maxSide);
  const x = Math.max(box.x, Math.min(viewport.x, box.x + box.width - width));
  const y = Math.max(box.y, Math.min(viewport.y, box.y + box.height - height));
  const size = `${Math.round(box.width)}x${Math.round(box.height)}`;
  const remark = `The whole is ${size}: this is the part from x ${Math.round(x)}, y ${Math.round(y)}. Scroll to get another.`;
  return { ...area, box: { x, y, width, height }, remarks: [...area.remarks, remark] };
}
