import { randomUUID } from 'node:crypto';
import { JoinedBundle, type ArgumentsOf, type ResultOf } from '../../browser/joinedBundle';
import { DocumentGone, type PageDocument } from '../../browser/pageDocument';
import type { Target } from '../../browser/target';
import type { Turn } from '../../browser/turn';
import {
  CdpError,
  ignoreCdpError,
  type CdpMethod,
  type CdpParams,
  type CdpResult,
  type CdpSession,
} from '../../cdp/cdpSession';
import type { ElementApi, Handle } from '../../protocol/elementApi';
import { StyleDomain } from './styleDomain';

/** One element, in whichever frame. Unlike a `Target`, it needs no ref. */
export interface Subject {
  document: PageDocument;
  handle: Handle;
}

/** One call's look at elements. What it switches on or holds in the browser, it gives back at the end. */
export class Inspection {
  readonly turn: Turn;
  readonly assetsDir: string;
  readonly objectGroup = randomUUID();
  readonly #bundle: JoinedBundle<ElementApi>;
  readonly #used = new Set<CdpSession>();
  readonly #styleDomains = new Map<CdpSession, StyleDomain>();

  private constructor(turn: Turn, assetsDir: string) {
    this.turn = turn;
    this.assetsDir = assetsDir;
    this.#bundle = new JoinedBundle(assetsDir, 'element');
  }

  static async run<Result>(
    turn: Turn,
    assetsDir: string,
    look: (inspection: Inspection) => Promise<Result>,
  ): Promise<Result> {
    const inspection = new Inspection(turn, assetsDir);
    try {
      return await look(inspection);
    } catch (error) {
      // The browser refuses a node that has gone since it was found.
      throw error instanceof CdpError ? new DocumentGone(error) : error;
    } finally {
      inspection.#end();
    }
  }

  call<Method extends keyof ElementApi>(
    document: PageDocument,
    method: Method,
    ...args: ArgumentsOf<ElementApi[Method]>
  ): Promise<ResultOf<ElementApi[Method]>> {
    return this.turn.run(() => this.#bundle.call(document, method, ...args));
  }

  send<Method extends CdpMethod>(
    { cdp }: PageDocument,
    method: Method,
    ...params: CdpParams<Method>
  ): Promise<CdpResult<Method>> {
    this.#used.add(cdp);
    return this.turn.run(() => cdp.send(method, ...params));
  }

  async subjectOf({ document, id }: Target): Promise<Subject> {
    return { document, handle: await this.call(document, 'handleOfId', id) };
  }

  async backendNodeIdOf({ document, handle }: Subject): Promise<number> {
    const { objectId } = await this.turn.run(() => this.#bundle.invoke(document, 'objectOf', handle));
    if (!objectId) throw new DocumentGone();
    try {
      return (await this.send(document, 'DOM.describeNode', { objectId })).node.backendNodeId;
    } finally {
      void document.cdp.send('Runtime.releaseObject', { objectId }).catch(ignoreCdpError);
    }
  }

  async styleDomainOf({ cdp }: PageDocument): Promise<StyleDomain> {
    // Nothing may be switched on for a call that has ended, since nothing would switch it off.
    this.turn.signal.throwIfAborted();
    const domain = this.#styleDomains.get(cdp) ?? StyleDomain.acquire(cdp);
    this.#styleDomains.set(cdp, domain);
    await this.turn.run(() => domain.ready);
    return domain;
  }

  #end(): void {
    const { objectGroup } = this;
    for (const domain of this.#styleDomains.values()) domain.release();
    for (const cdp of this.#used) void cdp.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignoreCdpError);
  }
}
