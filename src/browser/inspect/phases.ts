import type { Phases } from '../../protocol/uiViews';
import type { RequestEntry } from './requestEntry';

/** The parts of a request, by the browser's own clock. They follow each other, so their sum is its duration. */
export function phasesOf({ timing, issuedAtTick, endedAtTick, durationMs }: RequestEntry): Phases {
  if (issuedAtTick === undefined) return { wait: durationMs };
  const sinceIssue = (tick: number): number => (tick - issuedAtTick) * 1000;
  const end = endedAtTick === undefined ? undefined : sinceIssue(endedAtTick);
  // A reply from the memory cache carries the timing of the request that first fetched it.
  if (!timing || timing.receiveHeadersEnd < 0 || sinceIssue(timing.requestTime) + timing.receiveHeadersEnd < 0) {
    return { wait: end === undefined ? durationMs : rounded(Math.max(end, 0)) };
  }

  const origin = sinceIssue(timing.requestTime);
  const { dnsStart, dnsEnd, connectStart, connectEnd, sslStart, sslEnd, sendStart, sendEnd } = timing;
  // The browser gives -1 for what did not happen.
  const at = (offset: number): number | undefined => (offset >= 0 ? origin + offset : undefined);
  let reached = 0;
  const until = (moment: number | undefined): number | undefined => {
    if (moment === undefined) return undefined;
    const length = Math.max(moment - reached, 0);
    reached += length;
    return rounded(length);
  };
  return {
    blocked: until(at([dnsStart, connectStart, sendStart].find((offset) => offset >= 0) ?? 0)),
    dns: until(at(dnsEnd)),
    connect: until(at(sslStart >= 0 ? sslStart : connectEnd)),
    ssl: until(at(sslEnd)),
    send: until(at(sendEnd)),
    wait: until(at(timing.receiveHeadersEnd)),
    receive: until(end),
  };
}

export function totalOf(phases: Phases): number {
  return rounded(Object.values<number | undefined>(phases).reduce<number>((sum, ms = 0) => sum + ms, 0));
}

function rounded(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}
