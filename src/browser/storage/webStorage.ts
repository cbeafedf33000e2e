import type { StorageArea, StorageChange, StorageItem } from '../../protocol/errandApi';
import { TillerError } from '../../protocol/errors';
import { hostOf } from '../approvals/siteAccess';
import { ErrandFailed, type Errands, type Place } from '../errands';
import { ScratchPage } from '../scratchPage';
import type { Turn } from '../turn';

/** Local and session storage, reached without a request to any site and without the page's own `Storage`. */
export class WebStorage {
  readonly #turn: Turn;
  readonly #errands: Errands;

  constructor(turn: Turn, errands: Errands) {
    this.#turn = turn;
    this.#errands = errands;
  }

  /** Whether the tab shows a page of this origin, which session storage needs. */
  isOpen(origin: string): boolean {
    const { url, load } = this.#turn.tab;
    return !load.isErrorPage && url.startsWith(`${origin}/`);
  }

  /** The items of each origin, in order. */
  read(area: StorageArea, origins: string[]): Promise<StorageItem[][]> {
    return this.#atEach(area, origins, (place) => this.#errands.run(this.#turn, place, 'readStorage', area));
  }

  async change(area: StorageArea, changes: ReadonlyMap<string, StorageChange>): Promise<void> {
    this.#turn.guard?.access.requireAct(...[...changes.keys()].map(hostOf));
    await this.#atEach(area, [...changes.keys()], async (place, origin) => {
      this.#turn.tab.session.usedOrigins.add(origin);
      await this.#errands.run(this.#turn, place, 'changeStorage', area, changes.get(origin) ?? {});
    });
  }

  async #atEach<Result>(
    area: StorageArea,
    origins: string[],
    work: (place: Place, origin: string) => Promise<Result>,
  ): Promise<Result[]> {
    const run = async (page?: ScratchPage): Promise<Result[]> => {
      const results: Result[] = [];
      for (const origin of origins) {
        const place = page && !this.isOpen(origin) ? await page.standAt(new URL(origin)) : await this.#inTab(origin);
        results.push(await work(place, origin).catch((error: unknown) => refuse(area, origin, error)));
      }
      return results;
    };
    const elsewhere = origins.find((origin) => !this.isOpen(origin));
    if (elsewhere === undefined) return run();
    if (area === 'local') return ScratchPage.use(this.#turn, run);
    throw new TillerError('invalid_input', `Session storage belongs to a tab's page. Navigate to ${elsewhere} first.`);
  }

  async #inTab(origin: string): Promise<Place> {
    const document = this.#turn.tab.documents.main;
    const { objectId } = await this.#turn.run(() => document.world());
    // One site's data must not land in another's storage.
    if (!this.isOpen(origin)) throw new TillerError('stale_ref', 'The page navigated meanwhile. Try again.');
    return { cdp: document.cdp, objectId };
  }
}

function refuse(area: StorageArea, origin: string, error: unknown): never {
  if (!(error instanceof ErrandFailed)) throw error;
  const subject = `The ${area} storage of ${origin}`;
  if (error.message.includes('QuotaExceeded')) {
    throw new TillerError('too_large', `${subject} has no room for that. Delete some of it first.`);
  }
  throw new TillerError('unsupported', `${subject} is closed to this page, as to a sandboxed one. Open another page.`);
}
