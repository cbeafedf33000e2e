import type { ProviderName } from '../../protocol/options';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

export interface SearchResult extends Hit {
  rank: number;
  provider: ProviderName;
}

export const FAILURE_REASONS = ['challenge', 'consent', 'rate_limited', 'not_understood', 'timeout', 'error'] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

export interface ProviderFailure {
  provider: ProviderName;
  /** `cooling_down`: it was not asked, because of an earlier failure. */
  reason: FailureReason | 'cooling_down';
  message: string;
}

export interface SearchOutcome {
  query: string;
  /** The one that answered. With no results, it said that there are none. */
  provider: ProviderName;
  results: SearchResult[];
  failures: ProviderFailure[];
}

/** One provider gave no answer. The next may. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function failureOfStatus(status: number): NoAnswer {
  return new NoAnswer(status === 429 ? 'rate_limited' : 'error', `It answered HTTP ${status}.`);
}

export function describeFailure({ provider, reason, message }: ProviderFailure): string {
  return `${provider} (${reason}): ${message}`;
}
