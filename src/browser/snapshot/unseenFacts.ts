import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';
import { ClosedRoots } from './closedRoots';
import { PageListeners } from './pageListeners';

/** Tells one document's page script the two things that no script can find out: its listeners and its closed roots. */
export class UnseenFacts {
  readonly #document: PageDocument;
  readonly #listeners: PageListeners;
  readonly #closedRoots: ClosedRoots;
  #documentId: string | undefined;

  constructor(document: PageDocument) {
    this.#document = document;
    this.#listeners = new PageListeners(document);
    this.#closedRoots = new ClosedRoots(document);
  }

  async update(): Promise<void> {
    const documentId = (this.#documentId ??= (await this.#document.invoke('documentObject', [])).objectId);
    if (!documentId) return;
    // If the document goes meanwhile, the read that follows says so.
    const updates = [this.#listeners.update(documentId), this.#closedRoots.update(documentId)];
    await Promise.all(updates.map((update) => update.catch(ignoreCdpError)));
  }
}
