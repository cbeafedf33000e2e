import { setTimeout as delay } from 'node:timers/promises';
import { ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import { within } from '../protocol/within';
import type { Tab } from './tab';
import type { Turn } from './turn';

const LOOK_INTERVAL_MS = 1000;
const ANSWER_MS = 200;
const LOSS = 'What it had yet to do is lost, so reload the page if it misbehaves.';

const untoldStops = new WeakSet<Tab>();

/**
 * Stops a page's script that gives no pause for `scriptTimeoutMs`, and fails the turn with that cause. A turn that only
 * reads looks once, at its start: later the busy script is Tiller's own, on a very large page.
 */
export function watchForEndlessScript(turn: Turn, onlyReads: boolean): void {
  const keepLooking = async (look: (turn: Turn) => Promise<void>): Promise<void> => {
    for (;;) {
      await delay(LOOK_INTERVAL_MS, undefined, { signal: turn.signal });
      await look(turn);
    }
  };
  const watches = onlyReads ? [stopIfEndless(turn)] : [keepLooking(stopIfEndless), keepLooking(stopFramesIfEndless)];
  // The turn has ended, or a dialog or a debugger holds the page. Its work learns that by itself.
  void Promise.allSettled(watches);
}

/** Says, once, that a script was stopped. */
export function takeStoppedScriptNews(tab: Tab): string | undefined {
  return untoldStops.delete(tab) ? `An endless script in tab ${tab.id} was stopped. ${LOSS}` : undefined;
}

async function stopIfEndless(turn: Turn): Promise<void> {
  const { tab } = turn;
  if (!(await isEndless(turn, tab.cdp))) return;
  // Sent before the turn fails, so that the next call finds the page free.
  const stopping = turn.send('Runtime.terminateExecution');
  untoldStops.add(tab);
  const cause = `A script kept the page busy for over ${turn.options.scriptTimeoutMs} ms, and was stopped.`;
  turn.interrupt(new TillerError('timeout', `${cause} ${LOSS} If it needs longer, raise scriptTimeoutMs.`));
  await stopping;
}

/** The turn goes on, since it may have nothing to do with the frame. */
async function stopFramesIfEndless(turn: Turn): Promise<void> {
  const { tab } = turn;
  const frames = tab.documents.cdpSessions.filter((cdp) => cdp !== tab.cdp);
  const endless = await Promise.all(frames.map((cdp) => isEndless(turn, cdp).catch(ignoreCdpError)));
  // Frames may share a process, whose next script a second stop would end.
  const frame = frames.find((_cdp, index) => endless[index]);
  if (!frame) return;
  untoldStops.add(tab);
  await frame.send('Runtime.terminateExecution').catch(ignoreCdpError);
}

async function isEndless(turn: Turn, cdp: CdpSession): Promise<boolean> {
  const probe = turn.run(() => cdp.send('Runtime.evaluate', { expression: '0' }));
  if (await within(turn.options.scriptTimeoutMs, probe)) return false;
  // This call interrupts a running script, and waits like the probe for all else: layout, a navigation, a request.
  const interrupting = turn.run(() => cdp.send('Performance.getMetrics'));
  return Promise.race([probe.then(() => false), interrupting.then(async () => !(await within(ANSWER_MS, probe)))]);
}
