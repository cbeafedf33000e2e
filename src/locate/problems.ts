import { stat } from 'node:fs/promises';
import { maskAll } from '../browser/actions/filledPasswords';
import { isDevelopmentUrl } from '../browser/inspect/isDevelopmentUrl';
import type { RequestEntry } from '../browser/networkLog';
import type { Notice } from '../browser/notices';
import type { Sessions } from '../browser/sessions';
import type { Tab } from '../browser/tab';
import { Emitter } from '../protocol/emitter';
import { messageOf } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { shorten } from '../protocol/shorten';
import { isOwnPlace, type SourcePlace } from '../protocol/sourcePlace';
import { failedBody } from './failedBody';
import { appPlaces, keyOfTrail, trailOfMessage, trailOfRequest } from './faults';

/** For one document. A page may throw on every frame. */
const MAX_FAULTS = 100;
const MAX_MESSAGE_LENGTH = 400;
const MAX_PLACES = 6;
/** Nobody waits for this, so a slow map gets its time. */
const PATIENCE_MS = 15_000;
const HOT_UPDATE = /[?&]t=\d{13}|\.hot-update\.m?js/;

export interface Problem {
  kind: 'exception' | 'consoleError' | 'failedRequest';
  /** It is text from the page. */
  message: string;
  /** Innermost first, and at least one. */
  places: (SourcePlace & { path: string })[];
  at: number;
}

/** What has gone wrong in the workspace's code, in the documents that are open now. */
export class Problems {
  readonly onChange = new Emitter();
  /** A fault that leads to no file is kept without a problem, so that it is not traced again. */
  readonly #faults = new Map<Tab, Map<string, Problem | undefined>>();
  readonly #sessions: Sessions;
  readonly #log: Logger;

  constructor(sessions: Sessions, log: Logger) {
    this.#sessions = sessions;
    this.#log = log;
  }

  /** Nothing is traced until a host that can show problems asks. */
  start(): void {
    const sessions = this.#sessions;
    sessions.onChange.on(() => {
      for (const tab of sessions.all.flatMap(({ tabs }) => tabs)) {
        if (!this.#faults.has(tab) && !tab.signal.aborted) this.#watch(tab);
      }
    });
  }

  get all(): Problem[] {
    return [...this.#faults.values()].flatMap((faults) => [...faults.values()].flatMap((problem) => problem ?? []));
  }

  #watch(tab: Tab): void {
    const warn = (error: unknown): void => this.#log.warn('A fault could not be traced', { error: messageOf(error) });
    let { documentCount } = tab.load;
    this.#faults.set(tab, new Map());
    tab.notices.onAdd.on((notice) => void this.#add(tab, notice).catch(warn));
    tab.network.onStart.on(({ type, url }) => {
      if (type === 'Script' && HOT_UPDATE.test(url)) void this.#dropEdited(tab, Date.now());
    });
    tab.onChange.on(() => {
      if (!tab.signal.aborted && tab.load.documentCount === documentCount) return;
      ({ documentCount } = tab.load);
      const hadAny = Boolean(this.#faults.get(tab)?.size);
      if (tab.signal.aborted) this.#faults.delete(tab);
      else this.#faults.set(tab, new Map());
      if (hadAny) this.onChange.emit();
    });
  }

  async #add(tab: Tab, notice: Notice): Promise<void> {
    const faults = this.#faults.get(tab);
    if (!faults || faults.size >= MAX_FAULTS || !('entry' in notice || 'request' in notice)) return;
    const trail = 'entry' in notice ? trailOfMessage(notice.entry) : trailOfRequest(notice.request);
    const text = 'entry' in notice ? notice.entry.text : describeFailure(notice.request);
    const key = `${text} ${keyOfTrail(tab, trail)}`;
    const isCurrent = trail.at >= tab.load.committedAt && isDevelopmentUrl(tab.session, tab.url);
    if (!isCurrent || trail.stacks.length === 0 || faults.has(key)) return;
    faults.set(key, undefined);
    const places = (await appPlaces(tab, trail, PATIENCE_MS)).filter(isOwnPlace).slice(0, MAX_PLACES);
    if (places.length === 0) return;
    const body = 'request' in notice ? await failedBody(tab, notice.request) : undefined;
    // Agents read the editor's problems too.
    const masked = maskAll(tab.session, body ? `${text} ${body}` : text);
    faults.set(key, { kind: notice.kind, message: shorten(masked, MAX_MESSAGE_LENGTH), places, at: trail.at });
    this.onChange.emit();
  }

  /** A hot update is the reload of the files that were saved. */
  async #dropEdited(tab: Tab, updatedAt: number): Promise<void> {
    const faults = this.#faults.get(tab);
    for (const [key, problem] of faults ?? []) {
      if (!problem || problem.at > updatedAt) continue;
      const files = await Promise.all(problem.places.map(({ path }) => stat(path).catch(() => undefined)));
      if (files.every((file) => file && file.mtimeMs <= problem.at)) continue;
      faults?.delete(key);
      this.onChange.emit();
    }
  }
}

/** Without the query, which may hold a token. */
function describeFailure({ method, url, status = 0, failure = '' }: RequestEntry): string {
  const path = URL.parse(url)?.pathname ?? '';
  return `${method} ${path} failed: ${status >= 400 ? `HTTP ${status}` : failure}`;
}
