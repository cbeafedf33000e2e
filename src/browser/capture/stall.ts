import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import type { Tab } from '../tab';
import type { Turn } from '../turn';

const LAST_FRAME_LIMIT_MS = 3000;
const PROMPT_ANSWER_MS = 300;

const TINY = { format: 'jpeg', maxWidth: 64, maxHeight: 64 } as const;

/** Lends a CDP session to the tab that has no emulation, and whose screencast is not the live view's. */
export function withSpareSession<Result>(turn: Turn, use: (cdp: CdpSession) => Promise<Result>): Promise<Result> {
  return attachedTo(turn.tab, (cdp) => turn.run(() => use(cdp)));
}

export async function attachedTo<Result>(tab: Tab, use: (cdp: CdpSession) => Promise<Result>): Promise<Result> {
  const { session, targetId, id } = tab;
  const cdp = await session.browser.connection.attach(targetId).catch(ignoreCdpError);
  if (!cdp) throw new TillerError('tab_gone', `Tab ${id} has closed. List the tabs with browser_page.`);
  try {
    return await use(cdp);
  } finally {
    void session.root.send('Target.detachFromTarget', { sessionId: cdp.id }).catch(ignoreCdpError);
  }
}

/** Waits for a screenshot. A tab behind another stops drawing, so if none comes at once, a screencast wakes it. */
export async function whileDrawing<Result>(
  turn: Turn,
  shot: Promise<Result>,
  limitMs: number,
): Promise<Result | undefined> {
  const wake = (cdp: CdpSession): Promise<Result | undefined> => {
    void cdp.send('Page.startScreencast', TINY).catch(ignoreCdpError);
    return within(limitMs, shot);
  };
  return (await within(PROMPT_ANSWER_MS, shot)) ?? withSpareSession(turn, wake);
}

/** The same for a raw client's screenshot, until that has come. */
export async function keepDrawing(tab: Tab, shot: Promise<true>): Promise<void> {
  if (await within(PROMPT_ANSWER_MS, shot)) return;
  await attachedTo(tab, (cdp) => Promise.all([cdp.send('Page.startScreencast', TINY), shot]));
}

/** The viewport as it was last drawn. A screenshot waits for a new frame, but a screencast starts with the last one. */
export function lastFrame(turn: Turn, format: 'jpeg' | 'png', quality: number): Promise<string | undefined> {
  return withSpareSession(turn, (cdp) => {
    const frame = new Promise<string>((resolve) => cdp.on('Page.screencastFrame', ({ data }) => resolve(data)));
    void cdp.send('Page.startScreencast', { format, quality }).catch(ignoreCdpError);
    return within(LAST_FRAME_LIMIT_MS, frame);
  });
}
