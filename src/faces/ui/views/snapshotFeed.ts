import type { Tab } from '../../../browser/tab';
import type { Pipeline } from '../../../commands/pipeline';
import type { Caller } from '../../../protocol/caller';
import { hasCode, toTillerError } from '../../../protocol/errors';
import type { SnapshotPreview, SnapshotScope, SnapshotUpdate } from '../../../protocol/uiViews';
import type { Feed } from './feed';

const MIN_REST_MS = 700;
/** A page rests this many times as long as it took to read, so a large one is read less often. */
const REST_FACTOR = 10;
const MAX_REST_MS = 10_000;
/** An agent that has just had a reply is likely to call again. */
const AGENT_QUIET_MS = 250;

/** Reads a tab again and again for a person, but never while an agent is at work on it. */
export class SnapshotFeed implements Feed {
  readonly #pipeline: Pipeline;
  readonly #person: Caller;
  readonly #tab: Tab;
  readonly #scope: SnapshotScope;
  #reading = new AbortController();
  #dueAt = 0;
  #sent = '';

  constructor(pipeline: Pipeline, person: Caller, tab: Tab, scope: SnapshotScope) {
    this.#pipeline = pipeline;
    this.#person = person;
    this.#tab = tab;
    this.#scope = scope;
  }

  async next(): Promise<SnapshotUpdate | undefined> {
    const startedAt = Date.now();
    if (startedAt < this.#dueAt || this.#tab.load.pending) return undefined;
    if (this.#pipeline.activity.idleMsOf(this.#tab) < AGENT_QUIET_MS) return undefined;
    const update = await this.#read();
    const restMs = Math.min(Math.max((Date.now() - startedAt) * REST_FACTOR, MIN_REST_MS), MAX_REST_MS);
    this.#dueAt = Date.now() + restMs;
    const written = JSON.stringify(update);
    if (!update || written === this.#sent) return undefined;
    this.#sent = written;
    return update;
  }

  close(): void {
    this.#reading.abort();
  }

  async #read(): Promise<SnapshotUpdate | undefined> {
    const tab = this.#tab;
    this.#reading = new AbortController();
    // A call that waits on a slow navigation ends by stopping it, which looking must never do.
    const stopWatching = tab.onChange.on(() => tab.load.pending && this.#reading.abort());
    try {
      const input = { session: tab.session.id, tab: tab.id, scope: this.#scope };
      const { data } = await this.#pipeline.run(this.#person, 'panel_snapshot', input, this.#reading);
      // The command's name settles the type of its result.
      return { preview: data?.preview as SnapshotPreview };
    } catch (error) {
      if (hasCode(error, 'cancelled', 'stale_ref', 'tab_gone', 'session_gone')) return undefined;
      const { code, message } = toTillerError(error);
      return { failure: { code, message } };
    } finally {
      stopWatching();
    }
  }
}
