import { CdpError, ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import type { Session } from '../session';
import { answerChallenges, passRequest, type AccessOf } from './originAccess';
import { OVERRIDES, REQUEST_OVERRIDES, sendMetrics, type Override, type TargetKind } from './overrides';
import type { Settings, Size } from './settings';

/** A worker that is busy or asleep takes the change when it can. */
const CHILD_PATIENCE_MS = 1000;

/** What one tab pretends to be, kept in force in each frame and worker that it has or gets. */
export class Emulation {
  readonly #session: Session;
  readonly #onChange: () => void;
  readonly #targets = new Map<CdpSession, TargetKind>();
  #settings: Settings;

  /** A popup starts with its opener's settings. */
  constructor(session: Session, inherited: Settings | undefined, onChange: () => void) {
    this.#session = session;
    this.#settings = inherited ?? {};
    this.#onChange = onChange;
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** In CSS pixels at a page scale of 1. Undefined while the tab takes the size of a real window. */
  get viewport(): Size | undefined {
    return this.#settings.viewport ?? this.#settings.device?.viewport ?? this.#session.viewport;
  }

  readonly accessOf: AccessOf = (url) => this.#settings.access?.get(new URL(url).origin);

  /** Brings a new target into line. It sends nothing for what is not set. */
  adopt(cdp: CdpSession, kind: TargetKind): Promise<unknown> {
    this.#targets.set(cdp, kind);
    cdp.onDetached.on(() => this.#targets.delete(cdp));
    cdp.on('Fetch.requestPaused', (paused) => void passRequest(cdp, paused, this.accessOf).catch(ignoreCdpError));
    answerChallenges(cdp, this.accessOf);
    const overrides = this.#differingFrom({}, OVERRIDES).filter(({ targets }) => targets.includes(kind));
    return Promise.all([
      kind === 'tab' && this.viewport && sendMetrics(cdp, this.viewport, this.#settings),
      kind !== 'worker' && this.#session.grants.adopt(cdp),
      ...overrides.map((override) => override.send(cdp, this.#settings)),
    ]);
  }

  /** Makes the requests of a page outside the tab look like the tab's own. */
  lendTo(cdp: CdpSession): Promise<unknown> {
    answerChallenges(cdp, this.accessOf);
    return Promise.all(
      this.#differingFrom({}, REQUEST_OVERRIDES).map((override) => override.send(cdp, this.#settings)),
    );
  }

  /** Takes all of the settings, or none. */
  async change(settings: Settings): Promise<void> {
    const before = this.#settings;
    try {
      await this.#apply(settings);
    } catch (error) {
      if (!(error instanceof CdpError)) throw error;
      await this.#apply(before).catch(ignoreCdpError);
      const remedy = error.message.includes('already in effect')
        ? 'This tab shares a process with another, such as its opener: change the locale or time zone there.'
        : 'Check the values.';
      throw new TillerError('invalid_input', `The browser refused, and nothing changed: ${error.message}. ${remedy}`);
    } finally {
      this.#onChange();
    }
  }

  async #apply(settings: Settings): Promise<void> {
    const before = this.#settings;
    this.#settings = settings;
    const changed = this.#differingFrom(before, OVERRIDES);
    const isResized = settings.device !== before.device || settings.viewport !== before.viewport;
    const update = async ([cdp, kind]: [CdpSession, TargetKind]): Promise<unknown> => {
      const calls = changed.filter(({ targets }) => targets.includes(kind)).map((each) => each.send(cdp, settings));
      if (kind === 'tab') return Promise.all([...calls, isResized && sendMetrics(cdp, this.viewport, settings)]);
      // A child refuses what its process already has, and what it takes from its parent.
      return within(CHILD_PATIENCE_MS, Promise.allSettled(calls));
    };
    await Promise.all([...this.#targets].map(update));
  }

  #differingFrom(other: Settings, overrides: readonly Override[]): Override[] {
    return overrides.filter(({ reads }) => reads.some((key) => this.#settings[key] !== other[key]));
  }
}
