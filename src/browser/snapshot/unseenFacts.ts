import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';
import { ClosedRoots } from './closedRoots';
import { PageListeners } from './pageListeners';

/** Tells one document's page script the two things that no script can find out: its listeners and its closed roots. */
export class UnseenFacts {
  readonly #document: PageDocument;
  readonly #listeners: PageListeners;
  readonly #closedRoots: ClosedRoots;
  #documentId: Promise<string | undefined> | undefined;

  constructor(document: PageDocument) {
    this.#document = document;
    this.#listeners = new PageListeners(document);
    this.#closedRoots = new ClosedRoots(document);
  }

  /** Makes the calls that only a first update needs. If they fail, that update says so. */
  prepare(): void {
    const findRoots = async (): Promise<unknown> => {
      const documentId = await this.#findDocument();
      return documentId && this.#listeners.rootsOf(documentId);
    };
    void Promise.allSettled([findRoots()]);
  }

  /** Brings the page script up to date. */
  async update(): Promise<void> {
    await this.around(() => Promise.resolve());
  }

  /** For a reading of the text alone. Returns whether there were new ones. */
  async updateClosedRoots(): Promise<boolean> {
    const documentId = await this.#findDocument();
    return documentId !== undefined && (await this.#closedRoots.update(documentId).catch(ignoreCdpError)) === true;
  }

  /**
   * Runs a reading that needs the facts. New closed roots are rare and the search for them is slow to arrive, so the
   * reading runs meanwhile, and again if there were any. If the document goes, the reading says so.
   */
  async around<Result>(read: () => Promise<Result>): Promise<Result> {
    const documentId = await this.#findDocument();
    if (!documentId) return read();
    const [mayHaveNewRoots = true] = await Promise.all([
      this.#closedRoots.mayBeNew().catch(ignoreCdpError),
      this.#listeners.update(documentId).catch(ignoreCdpError),
    ]);
    if (!mayHaveNewRoots) return read();
    const [hadNewRoots, result] = await Promise.all([
      this.#closedRoots.update(documentId).catch(ignoreCdpError),
      read(),
    ]);
    return hadNewRoots ? read() : result;
  }

  #findDocument(): Promise<string | undefined> {
    return (this.#documentId ??= this.#document.invoke('documentObject', []).then(({ objectId }) => objectId));
  }
}
