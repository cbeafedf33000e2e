import type { FailureReason } from './outcome';

const AFTER_FAULT_MS = 60_000;
const AFTER_REFUSAL_MS = 300_000;
const MAX_MS = 1_800_000;

export interface CoolDown {
  reason: FailureReason;
  until: number;
  /** The provider has said that it wants no more, so it is not asked even when no other is left. */
  isRefusal: boolean;
}

/** Which providers have failed lately. Each failure in a row doubles the pause. */
export class CoolDowns {
  readonly #byAddress = new Map<string, CoolDown & { failures: number }>();

  of(address: string, now = Date.now()): CoolDown | undefined {
    const last = this.#byAddress.get(address);
    return last && last.until > now ? last : undefined;
  }

  begin(address: string, reason: FailureReason, now = Date.now()): void {
    const isRefusal = reason === 'challenge' || reason === 'rate_limited';
    // Searches that run side by side meet the same failure.
    const running = this.of(address, now);
    if (running && (running.isRefusal || !isRefusal)) return;
    const failures = this.#byAddress.get(address)?.failures ?? 0;
    const pauseMs = Math.min(MAX_MS, (isRefusal ? AFTER_REFUSAL_MS : AFTER_FAULT_MS) * 2 ** failures);
    this.#byAddress.set(address, { reason, isRefusal, until: now + pauseMs, failures: failures + 1 });
  }

  end(address: string): void {
    this.#byAddress.delete(address);
  }
}
