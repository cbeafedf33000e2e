import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PersonsTab } from '../../protocol/bridge';
import type { Caller } from '../../protocol/caller';
import { TillerError } from '../../protocol/errors';
import type { Options } from '../../protocol/options';
import { within } from '../../protocol/within';
import type { OfferedTab, SharedTabs } from '../source';
import type { Attached, SessionTabs, Standing } from './sessionTabs';
import type { SharedBrowser } from './sharedBrowser';

const WAKE_LIMIT_MS = 2000;
const OWN_TAB = 'or open its address in a tab of your own';

export interface Keepsake {
  targetId: string;
  standing: Standing;
}

/** Which caller has each tab of one session, and the borrowing of the person's. */
export class Leases implements SharedTabs {
  readonly #browser: SharedBrowser;
  readonly #tabs: SessionTabs;
  readonly #options: Options;
  readonly #lost: Keepsake[];
  /** The last used last. */
  readonly #leases = new Map<string, { callerId: string; timer: NodeJS.Timeout }>();

  constructor(browser: SharedBrowser, tabs: SessionTabs, options: Options, lost: Keepsake[]) {
    this.#browser = browser;
    this.#tabs = tabs;
    this.#options = options;
    this.#lost = lost;
    tabs.onAdd.on(({ onUse, info }) => onUse.on(() => this.#leases.get(info.targetId)?.timer.refresh()));
    tabs.onRemove.on((targetId) => this.#end(targetId));
  }

  /** For the creator's next session, should the link drop. */
  get keepsakes(): Keepsake[] {
    const ids = [...[...this.#leases.keys()].reverse(), ...this.#tabs.pages.map(({ info }) => info.targetId)];
    return [...new Set(ids)].map((targetId) => ({ targetId, standing: this.#tabs.standingOf(targetId) ?? 'borrowed' }));
  }

  async offered(): Promise<OfferedTab[]> {
    if (this.#tabs.contextId !== undefined) return [];
    const browser = this.#browser;
    return (await browser.host.listTabs()).flatMap((tab) => {
      const standing = browser.standingOf(tab.targetId);
      if (this.#tabs.standingOf(tab.targetId) || (standing ?? 'borrowed') !== 'borrowed') return [];
      return [{ ...tab, id: browser.idOf(tab.targetId), isLeased: standing !== undefined }];
    });
  }

  async focusedTargetId(): Promise<string | undefined> {
    return (await this.#browser.host.listTabs()).find(({ isFocused }) => isFocused)?.targetId;
  }

  async take(tab: OfferedTab, caller: Caller): Promise<void> {
    if (this.#browser.standingOf(tab.targetId)) throw contended(`Tab ${tab.id}`);
    this.#requireNotInUse(tab);
    await this.#bringIn(tab, 'borrowed');
    this.lease(tab.targetId, caller);
  }

  async recover(): Promise<void> {
    const present = this.#lost.length > 0 ? await this.#browser.host.listTabs() : [];
    for (const { targetId, standing } of this.#lost) {
      const tab = present.find((each) => each.targetId === targetId);
      // One that does not answer stays the person's.
      if (tab && !this.#browser.standingOf(targetId)) await Promise.allSettled([this.#bringIn(tab, standing)]);
    }
  }

  async use(targetId: string, caller: Caller): Promise<void> {
    this.lease(targetId, caller);
    if (!this.isBorrowed(targetId) || this.#options.followFocus) return;
    const tab = (await this.#browser.host.listTabs()).find((each) => each.targetId === targetId);
    if (tab) this.#requireNotInUse(tab);
  }

  free({ id }: Caller): void {
    for (const [targetId, { callerId }] of this.#leases) {
      if (callerId === id) this.#expire(targetId);
    }
  }

  isBorrowed(targetId: string): boolean {
    return this.#tabs.standingOf(targetId) === 'borrowed';
  }

  async group(targetId: string, name: string | undefined): Promise<void> {
    const { host } = this.#browser;
    if (!host.groupTab) throw new TillerError('unsupported', 'Tabs can be grouped only through the bridge.');
    await host.groupTab(targetId, name);
  }

  async #bringIn(tab: PersonsTab, standing: Standing): Promise<void> {
    await this.#browser.attach(tab.targetId, async (attached) => {
      const visibility = await wake(attached);
      // A browser that does not tell which tab is in front still tells the page.
      if (tab.isInUse === undefined) this.#requireNotInUse({ ...tab, isInUse: visibility === 'visible' });
      await this.#tabs.add(attached, standing).ready;
    });
  }

  #requireNotInUse({ isInUse, isGiven }: PersonsTab): void {
    if (!isInUse || isGiven || this.#options.followFocus) return;
    throw new TillerError('held_by_person', `The person is using that tab. Wait until they leave it, ${OWN_TAB}.`);
  }

  lease(targetId: string, { id: callerId }: Caller): void {
    if ((this.#leases.get(targetId)?.callerId ?? callerId) !== callerId) throw contended('That tab');
    this.#end(targetId);
    const timer = setTimeout(() => this.#expire(targetId), this.#options.tabLeaseMs).unref();
    this.#leases.set(targetId, { callerId, timer });
  }

  #expire(targetId: string): void {
    this.#end(targetId);
    if (this.isBorrowed(targetId)) void this.#tabs.dismiss(targetId);
  }

  #end(targetId: string): void {
    clearTimeout(this.#leases.get(targetId)?.timer);
    this.#leases.delete(targetId);
  }
}

export function contended(subject: string): TillerError {
  return new TillerError('tab_contended', `${subject} is leased to another agent. Try again later, ${OWN_TAB}.`);
}

/** Thaws a frozen tab, and returns its `visibilityState`. One with no page, or a stuck one, never answers. */
async function wake({ cdp }: Attached): Promise<unknown> {
  void cdp.send('Page.setWebLifecycleState', { state: 'active' }).catch(ignoreCdpError);
  const asking = cdp.send('Runtime.evaluate', { expression: 'document.visibilityState' }).catch(ignoreCdpError);
  const answer = await within(WAKE_LIMIT_MS, asking);
  if (answer) return answer.result.value;
  const cause = 'That tab does not answer: it is discarded, busy or showing a dialog.';
  throw new TillerError('tab_asleep', `${cause} Ask the person to click it, ${OWN_TAB}.`);
}
