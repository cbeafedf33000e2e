import { setTimeout as sleep } from 'node:timers/promises';
import { addressForAgents, closedSiteOf, showsClosedSite } from '../browser/approvals/closedContent';
import { BoundedLog } from '../browser/boundedLog';
import { aside } from '../browser/live/aside';
import type { PageDocument } from '../browser/pageDocument';
import type { Session } from '../browser/session';
import { previewPage } from '../browser/snapshot/previewPage';
import type { PageView } from '../browser/snapshot/readPage';
import type { Tab } from '../browser/tab';
import { within } from '../protocol/within';
import { CLOSED_SITE, type Entry, type Intent, type Secret } from './entry';
import { Observer } from './observer';
import { Questions } from './questions';
import { watchEffects } from './watchEffects';

const MAX_STEPS = 1000;
const MAX_SIZE = 8_000_000;
/** What happens this long after a step has ended is not its doing. */
const AFTERMATH_MS = 10_000;
/** A clock or a countdown shows itself within this. */
const TICK_MS = 1100;
const LOOK_LIMIT_MS = 3000;

/** The steps of one session, and what each of them led to. */
export class SessionRecord {
  readonly session: Session;
  readonly entries = new BoundedLog<Entry>(MAX_STEPS, MAX_SIZE);
  readonly questions = new Questions();
  readonly observer = new Observer(this.questions);
  /** They outlast their steps, since a page may repeat them later. */
  readonly secrets: Secret[] = [];
  /** The tools that were used beside the steps, and may have changed the page. */
  readonly unrecorded = new Set<string>();
  title: string | undefined;
  isReplay = false;
  readonly #watched = new WeakSet<Tab>();
  /** The last step that was not refused, until something else may have changed the page. */
  #cause: { entry: Entry; tab: Tab } | undefined;
  #running: Entry | undefined;
  #seenAt = 0;

  constructor(session: Session) {
    this.session = session;
    session.onChange.on(() => this.#watchTabs());
    session.downloads.onStart.on(({ name }) => {
      const step = this.#current();
      if (step) step.download ??= name;
    });
    this.#watchTabs();
  }

  get latest(): Entry | undefined {
    return this.entries.get(this.entries.lastId);
  }

  /** `carrier` is a document that the step calls before it sends any input. */
  begin(tab: Tab, intent: Intent, carrier?: PageDocument): Entry {
    this.questions.send(carrier);
    this.#noteAddress();
    const start = {
      tab: tab.id,
      page: addressForAgents(tab),
      startedAt: Date.now(),
      checks: [],
      exceptions: [],
      requests: [],
    };
    // Agents read the record, and a step names what it touched.
    if (closedSiteOf(tab) && intent.action !== 'navigate' && intent.action !== 'close') {
      this.unrecorded.add(CLOSED_SITE);
      return { ...intent, ...start, id: 0 };
    }
    const entry = this.entries.add((id) => ({ ...intent, ...start, id }));
    this.entries.charge(entry, (intent.value?.length ?? 0) + (intent.base64?.length ?? 0) + tab.url.length);
    this.#running = entry;
    return entry;
  }

  end(tab: Tab, entry: Entry, outcome = 'ok', hadSentInput = false): void {
    Object.assign(entry, { outcome, hadSentInput, endedAt: Date.now() });
    if (this.#running === entry) this.#running = undefined;
    if (isIdle(entry)) return;
    if (outcome === 'ok' || entry.exceptions.length > 0) this.#cause = { entry, tab };
    else if (hadSentInput) this.#loseCause();
    this.#noteAddress();
  }

  /** With an entry, it stands for what that step entered. */
  keepSecret(given: Omit<Secret, 'step'>, entry?: Entry): Secret {
    const secret = { ...given, step: entry?.id };
    if (entry) entry.secret = secret;
    if (this.secrets.push(secret) > MAX_STEPS) this.secrets.shift();
    return secret;
  }

  noteUnrecorded(tool: string): void {
    this.questions.send();
    this.#noteAddress();
    this.unrecorded.add(tool);
    this.#loseCause();
  }

  /** Takes a whole reading of a tab. */
  see(tab: Tab, view: PageView): void {
    this.#seenAt = Date.now();
    if (view.url !== 'about:blank' && !view.url.includes(view.title)) this.title ??= view.title;
    this.#noteAddress();
    this.observer.see(tab, view, this.#recentCause()?.entry);
  }

  /** Reads a tab where no reply does. It makes no ref stale. */
  async look(tab: Tab): Promise<void> {
    const view = await within(LOOK_LIMIT_MS, aside(tab, previewPage));
    if (view && !this.#running && !showsClosedSite(tab)) this.see(tab, view);
  }

  /** Gets the last answers. With `looksAgain` it also finds out which of the numbers on the pages change by themselves. */
  async complete(looksAgain: boolean): Promise<void> {
    await this.questions.answered();
    if (!looksAgain) return;
    const hasNumbers = this.entries.after(0).some(({ checks }) => checks.some(({ shape }) => shape?.includes('0')));
    if (hasNumbers) await sleep(Math.max(0, this.#seenAt + TICK_MS - Date.now()));
    await Promise.all(this.session.tabs.map((tab) => this.look(tab)));
    await this.questions.answered();
  }

  #loseCause(): void {
    this.#cause = undefined;
    this.observer.noteDisturbance();
  }

  #recentCause(): { entry: Entry; tab: Tab } | undefined {
    return Date.now() - (this.#cause?.entry.endedAt ?? 0) < AFTERMATH_MS ? this.#cause : undefined;
  }

  #current(): Entry | undefined {
    return this.#running ?? this.#recentCause()?.entry;
  }

  /** A page may change its address some time after the step. */
  #noteAddress(): void {
    const { entry, tab } = this.#recentCause() ?? {};
    if (!entry || !tab || tab.signal.aborted || this.#running) return;
    const url = addressForAgents(tab);
    entry.url = url === entry.page ? undefined : url;
  }

  #watchTabs(): void {
    for (const tab of this.session.tabs) {
      if (this.#watched.has(tab)) continue;
      this.#watched.add(tab);
      watchEffects(tab, () => this.#current());
      // A tab that a modified click opens names no opener.
      const step = tab.opener ? this.#current() : this.#running;
      if (step) step.opens ??= tab.id;
    }
  }
}

/** A box that was already as the step wanted it is not clicked, so what follows is not that step's doing. */
function isIdle({ action, description }: Entry): boolean {
  return description !== undefined && action === (description.isChecked ? 'check' : 'uncheck');
}

const records = new WeakMap<Session, SessionRecord>();

export function recordOf(session: Session): SessionRecord {
  const record = records.get(session) ?? new SessionRecord(session);
  records.set(session, record);
  return record;
}
