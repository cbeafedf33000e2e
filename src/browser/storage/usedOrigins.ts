import type { CdpSession } from '../../cdp/cdpSession';

const MAX_ORIGINS = 1000;

/** The origins that may have local storage in a session. The browser cannot list them. */
export class UsedOrigins {
  readonly #origins = new Set<string>();
  #dropped = 0;

  get all(): string[] {
    return [...this.#origins];
  }

  /** How many of the least recently used were forgotten. */
  get dropped(): number {
    return this.#dropped;
  }

  /** Frames of other sites are not in the tab's own process. Their storage is partitioned, and no file can hold it. */
  watch(tabCdp: CdpSession): void {
    tabCdp.on('Page.frameNavigated', ({ frame }) => this.add(frame.securityOrigin));
  }

  add(origin: string): void {
    if (!/^https?:\/\//.test(origin)) return;
    this.#origins.delete(origin);
    this.#origins.add(origin);
    if (this.#origins.size <= MAX_ORIGINS) return;
    const [oldest = origin] = this.#origins;
    this.#origins.delete(oldest);
    this.#dropped++;
  }
}
