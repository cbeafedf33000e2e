import { shorten } from '../../protocol/shorten';
import type { Difference } from '../../recording/replay/replayer';
import { count } from '../plainText';

const NEWS_SHOWN = 2;
const MAX_NEWS_LENGTH = 160;

/** What the status bar says of a replay. */
export function statusOf(differences: Difference[]): { text: string; alarm?: 'warning' | 'error' } {
  const stop = stopOf(differences);
  if (stop) return { text: `$(error) Replay: stops at step ${stop.step}`, alarm: 'error' };
  if (differences.some(isBreakage)) return { text: '$(warning) Replay: new fault', alarm: 'warning' };
  const mended = differences.filter(isMended).length;
  if (mended > 0) return { text: `$(pass) Replay: ${count(mended, 'fault')} gone` };
  if (differences.length > 0) return { text: `$(diff) Replay: ${count(differences.length, 'change')}` };
  return { text: '$(check) Replay: as recorded' };
}

/** What has changed since the replay before. Undefined if nothing has. */
export function newsOf(now: Difference[], before: Difference[]): { message: string; isWorse: boolean } | undefined {
  const stop = stopOf(now);
  // Of a step that was not reached, nothing is known.
  const undone = without(before, now).filter(({ step }) => !stop || step < stop.step);
  const lines = [...without(now, before).map(({ step, text }) => `Step ${step}: ${text}`), ...undone.map(undoneLine)];
  if (lines.length === 0) return undefined;

  const isWorse = now.some(isBreakage) || undone.some(isMended);
  if (now.length === 0 && !isWorse) return { message: 'The replay goes as recorded again.', isWorse };
  const told = lines.slice(0, NEWS_SHOWN).map((line) => `${shorten(line, MAX_NEWS_LENGTH).replace(/\.$/, '')}.`);
  if (lines.length > NEWS_SHOWN) told.push(`And ${lines.length - NEWS_SHOWN} more.`);
  return { message: told.join(' '), isWorse };
}

function undoneLine({ step, kind, text }: Difference): string {
  return `Step ${step}: ${kind === 'mended' ? 'the fault is back; ' : ''}no longer: ${text}`;
}

function without(some: Difference[], others: Difference[]): Difference[] {
  return some.filter((one) => !others.some(({ step, text }) => step === one.step && text === one.text));
}

function stopOf(differences: Difference[]): Difference | undefined {
  return differences.find(({ kind }) => kind === 'failed');
}

function isBreakage({ kind }: Difference): boolean {
  return kind === 'failed' || kind === 'fault';
}

function isMended({ kind }: Difference): boolean {
  return kind === 'mended';
}
