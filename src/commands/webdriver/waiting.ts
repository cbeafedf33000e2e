import { nextFrames } from '../../browser/actions/locate';
import type { LoadStage } from '../../browser/loadState';
import { DialogOpen, ignoreDialogOpen } from '../../browser/turn';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { MAX_TIMER_MS } from '../../protocol/timerLimit';
import { webDriverError } from '../../protocol/webdriver';
import { within } from '../../protocol/within';
import type { Call } from '../command';
import { Departures } from './departures';
import type { TabRequest } from './driver';

const STAGES = { none: undefined, eager: 'domcontentloaded', normal: 'load' } as const;
const RENEW_MS = 1000;

/** The client's own timeouts take the place of `callTimeoutMs`. Undefined if the time runs out. */
export async function withinOwn<Result>(
  call: Call,
  limitMs: number,
  work: Promise<Result>,
): Promise<{ value: Result } | undefined> {
  const renewing = setInterval(() => call.renewTime(), Math.min(RENEW_MS, call.options.callTimeoutMs / 2));
  const wrapped = work.then((value) => ({ value }));
  return within(Math.min(limitMs, MAX_TIMER_MS), wrapped).finally(() => clearInterval(renewing));
}

/** Does something that may navigate, and waits as the session's `pageLoadStrategy` says. */
export async function withPageLoad(request: TabRequest, start: () => Promise<unknown>): Promise<void> {
  const { call, driver, turn } = request;
  const { pageLoad } = driver.timeouts;
  const startedAt = Date.now();
  const loading = start()
    .catch(ignoreDialogOpen)
    .then(() => untilLoaded(request, STAGES[driver.capabilities.pageLoadStrategy], startedAt));
  if (await withinOwn(call, pageLoad, loading)) return;
  void turn.tab.cdp.send('Page.stopLoading').catch(ignoreCdpError);
  throw webDriverError('timeout', `The page did not load within ${pageLoad} ms.`);
}

/** Waits for a page that is on its way, at the top or in the driver's frame. */
export async function untilArrived(request: TabRequest): Promise<void> {
  if (isDeparting(request) || !request.turn.tab.load.hasReached('load')) {
    await withPageLoad(request, () => Promise.resolve());
  }
}

function isDeparting({ driver: { frame }, turn: { tab } }: TabRequest): boolean {
  const departures = Departures.of(tab);
  return departures.has(tab.targetId) || (frame?.document.isGone === false && departures.has(frame.frameId));
}

/** What an input sets off has begun by the next frame. */
export function withAftermath(request: TabRequest, send: () => Promise<unknown>): Promise<void> {
  const { turn } = request;
  return withPageLoad(request, async () => {
    await send();
    if (!turn.tab.load.pending) await nextFrames(turn);
  }).catch((error: unknown) => {
    // A click may close its own window.
    if (!turn.tab.signal.aborted || turn.tab.hasCrashed || turn.inputsSent === 0) throw error;
  });
}

async function untilLoaded(request: TabRequest, stage: LoadStage | undefined, since: number): Promise<void> {
  const { turn } = request;
  const { tab } = turn;
  const isLoaded = (): boolean =>
    !stage || (!isDeparting(request) && tab.load.hasReached(stage) && !tab.frameLoads.anySince(since));
  for (;;) {
    if (tab.dialog?.type === 'beforeunload') {
      await tab.cdp.send('Page.handleJavaScriptDialog', { accept: true }).catch(ignoreCdpError);
    }
    try {
      await turn.until(isLoaded, MAX_TIMER_MS, [tab.frameLoads.onEnd, Departures.of(tab).onEnd]);
      return;
    } catch (error) {
      if (!(error instanceof DialogOpen)) throw error;
      if (tab.dialog?.type !== 'beforeunload') return;
    }
  }
}
