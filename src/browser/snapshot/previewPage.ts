import type { Box, PageLine } from '../../protocol/pageApi';
import type { LinePlace } from '../../protocol/uiViews';
import { boxesInTab } from '../target';
import type { Turn } from '../turn';
import { readPage, type PageView } from './readPage';
import type { Line } from './renderLine';

export interface PagePreview extends PageView {
  placeOf(line: Line): LinePlace | undefined;
}

/** Reads the page for a person. The refs are those that an agent would get now, and none that it holds goes stale. */
export async function previewPage(turn: Turn): Promise<PagePreview> {
  const places = new Map<PageLine, LinePlace>();
  const view = await readPage(turn, undefined, (document) => async () => {
    const content = await document.call('preview');
    for (const [line, source] of content.lines.entries()) {
      if (source.kind !== 'note') places.set(source, { frame: document.frameId, line });
    }
    return content;
  });
  return { ...view, placeOf: ({ source }) => places.get(source) };
}

/** Where a line of the last preview is in the tab's viewport now. */
export async function boxOfLine(turn: Turn, { frame, line }: LinePlace): Promise<Box | undefined> {
  const document = turn.tab.documents.live.find(({ frameId }) => frameId === frame);
  if (!document) return undefined;
  const [box] = await boxesInTab(turn, document, [await turn.call(document, 'boxOfLine', line)]);
  return box ?? undefined;
}
