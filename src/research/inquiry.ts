import type { Sessions } from '../browser/sessions';
import type { EgressGate } from '../egress/egressGate';
import type { Caller } from '../protocol/caller';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { Spread } from './reading/spread';
import { TabPool } from './reading/tabPool';

const TABS = 4;
/** The time kept back from a call for writing its reply: this share of it, up to a limit. */
const RESERVE_SHARE = 0.15;
const MAX_RESERVE_MS = 4000;

/** What a search needs of the call that it serves. */
export interface InquiryCall {
  readonly options: Options;
  readonly host: Host;
  readonly gate: EgressGate;
  readonly sessions: Sessions;
  readonly caller: Caller;
  readonly signal: AbortSignal;
  readonly deadline: number;
  progress(message: string): void;
}

type Tabs = Pick<TabPool, 'use'>;

export interface Inquiry extends InquiryCall {
  /** The tabs of a throw-away session, whose browser starts when they are first asked for. */
  tabs(): Promise<Tabs>;
}

/** Runs one search or piece of research. Its deadline is before the call's, so that a late one can still reply. */
export async function inquire<Result>(call: InquiryCall, work: (inquiry: Inquiry) => Promise<Result>): Promise<Result> {
  const { sessions, caller, signal } = call;
  const lifetime = new AbortController();
  const finished = new Promise((resolve) => lifetime.signal.addEventListener('abort', resolve));
  const borrow = (): Promise<Tabs> =>
    new Promise((resolve, reject) => {
      sessions.throwaways
        .lend(caller, signal, {}, (first) => {
          const browsers = { sessions, caller, signal: lifetime.signal, first };
          const pools = new Spread(browsers, (session) => Promise.resolve(new TabPool(session, TABS)));
          resolve({ use: (...request) => pools.use((tabs) => tabs.use(...request)) });
          return finished;
        })
        .catch(reject);
    });
  let pool: Promise<Tabs> | undefined;
  const deadline = call.deadline - Math.min(MAX_RESERVE_MS, (call.deadline - Date.now()) * RESERVE_SHARE);
  try {
    return await work({ ...call, deadline, tabs: () => (pool ??= borrow()) });
  } finally {
    lifetime.abort();
  }
}
