import { Emitter } from '../protocol/emitter';
import type { ConsoleEntry } from './consoleLog';
import type { Download } from './downloads';
import type { RequestEntry } from './networkLog';
import type { Tab } from './tab';

export type Notice =
  | { kind: 'tab'; tab: Tab }
  | { kind: 'download'; download: Download }
  | { kind: 'fileChooser' }
  | { kind: 'externalLink'; url: string }
  | { kind: 'resized' }
  | { kind: 'egress'; message: string }
  | FaultNotice;

export type FaultNotice =
  | { kind: 'exception'; entry: ConsoleEntry }
  | { kind: 'consoleError'; entry: ConsoleEntry }
  | { kind: 'failedRequest'; request: RequestEntry };

export type NoticeKind = Notice['kind'];

export interface NoticeBatch {
  notices: Notice[];
  /** How many more of this kind there were. */
  more: number;
}

const KEPT_OF_EACH_KIND = 5;

/** What has happened in a tab that its agent has not been told yet. */
export class Notices {
  readonly onAdd = new Emitter<Notice>();
  readonly #batches = new Map<NoticeKind, NoticeBatch>();

  add(notice: Notice): void {
    const batch = this.#batches.get(notice.kind) ?? { notices: [], more: 0 };
    this.#batches.set(notice.kind, batch);
    if (batch.notices.length < KEPT_OF_EACH_KIND) batch.notices.push(notice);
    else batch.more++;
    this.onAdd.emit(notice);
  }

  has(kind: NoticeKind): boolean {
    return this.#batches.has(kind);
  }

  peek(kind: NoticeKind): readonly Notice[] {
    return this.#batches.get(kind)?.notices ?? [];
  }

  take(kind: NoticeKind): NoticeBatch {
    const batch = this.#batches.get(kind) ?? { notices: [], more: 0 };
    this.#batches.delete(kind);
    return batch;
  }
}
