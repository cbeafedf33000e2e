import { fitToBudget } from '../../browser/snapshot/fitToBudget';
import { readUnlessStill, type PageView } from '../../browser/snapshot/readPage';
import type { Line } from '../../browser/snapshot/renderLine';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import { recordOf } from '../../recording/sessionRecord';
import type { Reply } from '../command';
import { lookAtTab } from './lookAtTab';
import { pageReply, type Fill, type Framing } from './pageReply';

/** The whole page, within the budget. Later replies tell what has changed since. */
export async function snapshotReply(turn: Turn, framed: Framing | Promise<Framing> = {}): Promise<Reply> {
  const { tab } = turn;
  const [{ view, remarks, events }, framing] = await Promise.all([lookAtTab(turn, readUnlessStill), framed]);
  if (view) markSeen(tab, view);
  const said = { ...framing, remarks: [...(framing.remarks ?? []), ...remarks], events };
  return pageReply(tab, said, view ? snapshotOf(tab, view.lines) : NOTHING);
}

export const NOTHING: Fill = () => ({ text: '' });

export function markSeen(tab: Tab, view: PageView): void {
  const { url, title, lines } = view;
  recordOf(tab.session).see(tab, view);
  tab.seen = { url, title, documentCount: tab.load.documentCount, lines: lines.map(({ text }) => text) };
}

export function snapshotOf(
  tab: Pick<Tab, 'pagedTexts'>,
  lines: readonly Line[],
  ifEmpty = '(the page shows nothing)',
): Fill {
  const whole = lines.map(({ text }) => text).join('\n') || ifEmpty;
  return (room, fitsWhole) => {
    if (whole.length <= fitsWhole) return { text: whole };
    const footer = `Part of ${whole.length} characters. For more, use browser_snapshot: cursor, find, ref or maxChars.`;
    return { ...fitToBudget(lines, room, tab.pagedTexts.keep(whole)), footer };
  };
}
