import type { ShownBox } from '../../protocol/extractApi';
import type { Box, ElementId } from '../../protocol/pageApi';
import type { Extractor } from '../extract/extractor';
import type { PageDocument } from '../pageDocument';
import type { Turn } from '../turn';

/** Undefined where the two have no pixel in common. */
export function common(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 1 && height >= 1 ? { x, y, width, height } : undefined;
}

/** The least box around both. */
export function hull(a: Box, b: Box): Box {
  const xs = [a.x, a.x + a.width, b.x, b.x + b.width];
  const ys = [a.y, a.y + a.height, b.y, b.y + b.height];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function encloses(outer: Box, inner: Box): boolean {
  const shared = common(outer, inner);
  return shared !== undefined && inner.width - shared.width < 1 && inner.height - shared.height < 1;
}

/** Where elements are in the tab's viewport, less what their scrollers and frames cut off. */
export async function shownBoxesOf(
  turn: Turn,
  extractor: Extractor,
  document: PageDocument,
  ids: ElementId[],
): Promise<(ShownBox | null)[]> {
  let boxes = await turn.run(() => extractor.call(document, 'shownBoxes', ids));
  for (let next = document.owner; next; next = next.document.owner) {
    const owner = next;
    const [frame] = await turn.run(() => extractor.call(owner.document, 'shownBoxes', [owner.id]));
    const moved = await turn.call(owner.document, 'boxesThroughFrame', owner.id, boxes);
    boxes = boxes.map((inner, index) => {
      const box = moved[index];
      if (!inner || !box || !frame) return null;
      const shown = common(box, frame);
      return shown ? { ...shown, isCovered: inner.isCovered || frame.isCovered } : null;
    });
  }
  return boxes;
}
