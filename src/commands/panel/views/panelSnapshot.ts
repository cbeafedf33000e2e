import { PagedTexts } from '../../../browser/pagedTexts';
import { previewPage, type PagePreview } from '../../../browser/snapshot/previewPage';
import { controlsOnly, type Line } from '../../../browser/snapshot/renderLine';
import type { Tab } from '../../../browser/tab';
import { TillerError } from '../../../protocol/errors';
import { PANEL_INPUTS, type PanelResult } from '../../../protocol/uiCommands';
import type { SnapshotPreview, SnapshotScope } from '../../../protocol/uiViews';
import { defineCommand } from '../../command';
import { pageReply } from '../../replies/pageReply';
import { snapshotOf } from '../../replies/snapshotReply';
import { DONE, LOOKING } from '../panelCommand';

const WHOLE_PAGE_CHARS = 300_000;

export const panelSnapshot = defineCommand({
  ...LOOKING,
  name: 'panel_snapshot',
  title: 'Preview Snapshot',
  description: 'The snapshot that an agent would get now. What the agent has yet to be told is left for it.',
  input: PANEL_INPUTS.panel_snapshot,
  run: (call, { scope, ...address }) =>
    call.onTab(address, async (turn) => {
      if (turn.tab.load.isErrorPage) throw new TillerError('navigation_failed', 'The tab shows an error page.');
      const preview = previewOf(turn.tab, await previewPage(turn), scope);
      return { ...DONE, data: { preview } satisfies PanelResult<'panel_snapshot'> };
    }),
});

function previewOf(tab: Tab, page: PagePreview, scope: SnapshotScope): SnapshotPreview {
  const isInteractive = scope === 'interactive';
  const lines = isInteractive ? page.lines.flatMap((line) => controlsOnly(line) ?? []) : page.lines;
  // The tab's own store of long texts would give up one that the agent has a cursor into.
  const fill = snapshotOf({ pagedTexts: new PagedTexts() }, lines, isInteractive ? '(no controls)' : undefined);
  let shown: readonly (Line | undefined)[] = lines;
  const { text } = pageReply(tab, { maxChars: scope === 'whole' ? WHOLE_PAGE_CHARS : undefined }, (...room) => {
    const body = fill(...room);
    shown = body.lines ?? lines;
    return body;
  });

  const texts = text.split('\n');
  const firstOfPage = texts.findIndex((written) => written.startsWith('<')) + 1;
  return {
    lines: texts.map((written, index) => {
      const line = shown[index - firstOfPage];
      return { text: written, place: line && page.placeOf(line) };
    }),
    isPartial: shown !== lines,
  };
}
