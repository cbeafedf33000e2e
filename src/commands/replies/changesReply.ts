import { diffLines } from '../../browser/snapshot/diffLines';
import type { PageView } from '../../browser/snapshot/readPage';
import type { Seen } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import { noteChanges } from '../activity/describeChanges';
import type { Reply } from '../command';
import { lookAtTab } from './lookAtTab';
import { pageReply, pagesOf, type Framing } from './pageReply';
import { markSeen, NOTHING, snapshotOf } from './snapshotReply';

/** A diff this short is always kept, however little the page holds. */
const SHORT_DIFF = 600;

export interface ChangesFraming extends Framing {
  /** The agent scrolled. On a page that was over budget, that is how it reads on. */
  hasScrolled?: boolean;
}

/** What has changed since the agent last saw the tab: the changed lines, or a new snapshot where that says it better. */
export async function changesReply(turn: Turn, framed: ChangesFraming | Promise<ChangesFraming> = {}): Promise<Reply> {
  const { tab } = turn;
  const { seen } = tab;
  const [look, framing] = await Promise.all([lookAtTab(turn), framed]);
  const { view } = look;
  const remarks = [...(framing.remarks ?? []), ...look.remarks];
  const events = [...look.events, ...(framing.events ?? [])];
  if (!view) return pageReply(tab, { ...framing, remarks, events, isSamePlace: tab.url === seen?.url }, NOTHING);

  markSeen(tab, view);
  const maxChars = framing.maxChars ?? turn.options.maxChars;
  const isNewDocument = seen !== undefined && seen.documentCount !== tab.load.documentCount;
  const hasMoved = seen !== undefined && seen.url !== view.url;
  if (hasMoved) remarks.push('Navigated.');
  else if (isNewDocument) remarks.push('The page reloaded.');
  const said = { ...framing, remarks, events, data: { ...framing.data, navigated: isNewDocument || hasMoved } };

  const diff = seen && !isNewDocument ? briefDiff(seen, view, maxChars) : undefined;
  if (seen) noteChanges(turn, diff);
  if (diff === undefined) return pageReply(tab, said, snapshotOf(tab, view.lines));
  const isSamePlace = !hasMoved && seen?.title === view.title;
  const showsView = (framing.hasScrolled === true || hasMoved) && lengthOf(view) > maxChars;
  if (!diff && !showsView && isSamePlace) remarks.push('Nothing on the page changed.');
  return pageReply(tab, { ...said, isSamePlace }, pagesOf(tab, showsView ? withView(diff, view) : diff));
}

/** Undefined if a snapshot would be the shorter account. */
function briefDiff(seen: Seen, view: PageView, maxChars: number): string | undefined {
  const texts = view.lines.map(({ text }) => text);
  const diff = diffLines(seen.lines, texts)?.join('\n');
  if (diff === undefined || diff.length <= SHORT_DIFF) return diff;
  return diff.length <= Math.min(lengthOf(view), maxChars) ? diff : undefined;
}

function withView(diff: string, { lines }: PageView): string {
  const told = new Set(diff.split('\n'));
  const inView = lines.filter(({ inView, text }) => inView && !told.has(`+ ${text}`)).map(({ text }) => text);
  return [diff, '(in view now)', ...inView].filter(Boolean).join('\n');
}

function lengthOf({ lines }: PageView): number {
  return lines.reduce((length, { text }) => length + text.length + 1, 0);
}
