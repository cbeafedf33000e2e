import { setTimeout as delay } from 'node:timers/promises';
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
  const watch = async (): Promise<void> => {
    if (onlyReads) return stopIfEndless(turn);
    for (;;) {
      await delay(LOOK_INTERVAL_MS, undefined, { signal: turn.signal });
      await stopIfEndless(turn);
    }
  };
  // The turn has ended, or a dialog or a debugger holds the page. Its work learns that by itself.
  watch().catch(() => undefined);
}

/** Says, once, that a script was stopped. */
export function takeStoppedScriptNews(tab: Tab): string | undefined {
  return untoldStops.delete(tab) ? `An endless script in tab ${tab.id} was stopped. ${LOSS}` : undefined;
}

async function stopIfEndless(turn: Turn): Promise<void> {
  const { tab } = turn;
  const limitMs = turn.options.scriptTimeoutMs;
  const probe = turn.send('Runtime.evaluate', { expression: '0' });
  if (await within(limitMs, probe)) return;

  // This call interrupts a running script, and waits like the probe for all else: layout, a navigation, a request.
  const isInScript = await Promise.race([
    probe.then(() => false),
    turn.send('Performance.getMetrics').then(async () => !(await within(ANSWER_MS, probe))),
  ]);
  if (!isInScript) return;
  // Sent before the turn fails, so that the next call finds the page free.
  const stopping = turn.send('Runtime.terminateExecution');
  untoldStops.add(tab);
  const cause = `A script kept the page busy for over ${limitMs} ms, and was stopped.`;
  turn.interrupt(new TillerError('timeout', `${cause} ${LOSS} If it needs longer, raise scriptTimeoutMs.`));
  await stopping;
}
