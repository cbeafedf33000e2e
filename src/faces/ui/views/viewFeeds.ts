import type { Tab } from '../../../browser/tab';
import { requestRow } from '../../../commands/panel/views/requestViews';
import type { Caller } from '../../../protocol/caller';
import type { TabKey } from '../../../protocol/uiCommands';
import type { FeedSource, ToUi } from '../../../protocol/uiMessages';
import type { Backend } from '../../backend';
import { AuditFeed } from './auditFeed';
import { consoleFeed } from './consoleFeed';
import type { Feed } from './feed';
import { LogFeed } from './logFeed';
import { SnapshotFeed } from './snapshotFeed';

const INTERVAL_MS = 100;

interface Viewer {
  person: Caller;
  findTab(key: TabKey): Tab | undefined;
  isVisible(): boolean;
  send(message: ToUi): void;
  report(error: unknown): void;
}

interface OpenFeed {
  id: number;
  feed: Feed;
  timer?: NodeJS.Timeout;
}

/** Keeps one UI's open view up to date. An update waits until the last was shown, so that a slow link gets fewer. */
export class ViewFeeds {
  readonly #backend: Backend;
  readonly #viewer: Viewer;
  #open: OpenFeed | undefined;

  constructor(backend: Backend, viewer: Viewer) {
    this.#backend = backend;
    this.#viewer = viewer;
  }

  open(id: number, source: FeedSource): void {
    this.close();
    const feed = this.#feedOf(source);
    this.#open = feed && { id, feed };
    if (this.#open) this.#schedule(this.#open, 0);
  }

  shown(id: number): void {
    if (this.#open?.id === id) this.#schedule(this.#open, INTERVAL_MS);
  }

  /** With an id, only if that feed is still the open one. */
  close(id = this.#open?.id): void {
    if (id !== this.#open?.id) return;
    clearTimeout(this.#open?.timer);
    this.#open?.feed.close?.();
    this.#open = undefined;
  }

  #feedOf(source: FeedSource): Feed | undefined {
    const { pipeline, options } = this.#backend;
    const isUnfinished = ({ durationMs }: { durationMs?: number }): boolean => durationMs === undefined;
    if (source.view === 'activity') return new LogFeed(pipeline.activity.calls, (call) => ({ ...call }), isUnfinished);
    if (source.view === 'audit') return new AuditFeed(options.dataDir);
    const tab = this.#viewer.findTab(source.target);
    if (!tab) return undefined;
    switch (source.view) {
      case 'snapshot':
        return new SnapshotFeed(pipeline, this.#viewer.person, tab, source.scope);
      case 'network':
        return new LogFeed(tab.network.requests, (request) => requestRow(tab, request), isUnfinished);
      case 'console':
        return consoleFeed(tab, (error) => this.#viewer.report(error));
    }
  }

  #schedule(open: OpenFeed, delayMs: number): void {
    clearTimeout(open.timer);
    open.timer = setTimeout(() => void this.#poll(open).catch((error: unknown) => this.#viewer.report(error)), delayMs);
  }

  async #poll(open: OpenFeed): Promise<void> {
    const update = this.#viewer.isVisible() ? await open.feed.next() : undefined;
    if (open !== this.#open) return;
    if (update) this.#viewer.send({ type: 'feed', id: open.id, update });
    else this.#schedule(open, INTERVAL_MS);
  }
}
