import type { Consequence } from '../../protocol/approvals';
import { TillerError } from '../../protocol/errors';
import type { FieldValue } from '../../protocol/intentApi';
import type { PageDocument } from '../pageDocument';
import type { Turn } from '../turn';
import { SiteAccess } from './siteAccess';

export interface ProposedValue extends Partial<FieldValue> {
  name: string;
  value: string;
  /** It only says where the step is, so its start is enough. */
  isContext?: boolean;
}

/** A step that may need the person's yes. Its texts are whole and unmasked. */
export interface Proposal {
  /** The site that gets it, and then those of the frames around that. */
  hosts: readonly (string | undefined)[];
  consequence: Consequence;
  step: string;
  values: readonly ProposedValue[];
  /** Looks again after a yes. The tab's document and address are checked in any case. */
  isUnchanged?: () => Promise<boolean>;
}

/** Resolves on a yes that still holds, and throws otherwise. */
export type Ask = (site: string, proposal: Proposal) => Promise<void>;

/** Holds one turn of an agent's to what each site is granted. A person's turn has none. */
export class SiteGuard {
  readonly assetsDir: string;
  readonly #turn: Turn;
  readonly #ask: Ask;
  #access: SiteAccess;

  constructor(turn: Turn, assetsDir: string, ask: Ask) {
    this.assetsDir = assetsDir;
    this.#turn = turn;
    this.#ask = ask;
    this.#access = new SiteAccess(turn.tab.session);
  }

  get access(): SiteAccess {
    return this.#access;
  }

  /** Reads the grants anew when they are next needed. */
  refresh(): void {
    this.#access = new SiteAccess(this.#turn.tab.session);
  }

  /** Refuses a tab that shows a closed site, unless the turn is to leave it, and ends the turn if it arrives at one. */
  begin(isLeaving: boolean): void {
    const turn = this.#turn;
    const { tab } = turn;
    if (!tab.session.isSignedIn) return;
    if (!isLeaving) this.requireOpenTab();
    for (const document of tab.documents.live) {
      // A person's view, or a grant that has since been removed, may have given its elements refs.
      if (this.hides(document)) document.refs.forgetAll();
    }
    const { documentCount } = tab.load;
    const undo = tab.onChange.on(() => {
      const refusal = tab.load.documentCount === documentCount ? undefined : this.#refusalOfTab();
      if (refusal) turn.interrupt(refusal);
    });
    turn.signal.addEventListener('abort', undo);
  }

  requireOpenTab(): void {
    const refusal = this.#refusalOfTab();
    if (refusal) throw refusal;
  }

  /** Whether the document is of a closed site, or inside one. */
  hides({ frameId }: Pick<PageDocument, 'frameId'>): boolean {
    const { session, sites } = this.#turn.tab;
    return session.isSignedIn && sites.around(frameId).some((host) => this.#access.isClosed(host));
  }

  /** Returns once the step may be done, which may take the person's yes. */
  async allow(proposal: Proposal): Promise<void> {
    const [site] = proposal.hosts;
    this.#access.requireAct(...proposal.hosts);
    if (site === undefined || this.#access.to(site).level === 'full') return;
    await this.#ask(site, proposal);
    this.refresh();
    this.#access.requireAct(...proposal.hosts);
  }

  #refusalOfTab(): TillerError | undefined {
    const { id, sites, session } = this.#turn.tab;
    const access = session.isSignedIn ? this.#access.to(sites.top) : undefined;
    if (access?.level !== 'closed') return undefined;
    const cause = `Tab ${id} is on a site that you may not use; you can navigate away.`;
    return new TillerError('blocked_by_policy', `${cause} ${access.refusal}`);
  }
}
