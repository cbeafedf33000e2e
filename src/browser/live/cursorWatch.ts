import { setTimeout as delay } from 'node:timers/promises';
import type { Point } from '../../protocol/pageApi';
import type { PageDocument } from '../pageDocument';
import type { Tab } from '../tab';
import type { Turn } from '../turn';
import { aside } from './aside';

const PAUSE_MS = 60;

/** CDP tells nothing of the cursor, so the page is asked: beside the input, and only about the newest point. */
export class CursorWatch {
  readonly #tab: Tab;
  readonly #onCursor: (cursor: string) => void;
  #next: Point | undefined;
  #isAsking = false;

  constructor(tab: Tab, onCursor: (cursor: string) => void) {
    this.#tab = tab;
    this.#onCursor = onCursor;
  }

  moveTo(point: Point): void {
    this.#next = point;
    if (!this.#isAsking) void this.#ask().finally(() => (this.#isAsking = false));
  }

  async #ask(): Promise<void> {
    this.#isAsking = true;
    while (this.#next) {
      const point = this.#next;
      this.#next = undefined;
      const cursor = await aside(this.#tab, (turn) => cursorAt(turn, turn.tab.documents.main, point));
      this.#onCursor(cursor ?? 'default');
      await delay(PAUSE_MS);
    }
  }
}

async function cursorAt(turn: Turn, document: PageDocument, point: Point): Promise<string | undefined> {
  const found = await turn.call(document, 'cursorAt', point);
  if ('cursor' in found) return found.cursor;
  const inner = await turn.run(() => turn.tab.documents.inFrame({ document, id: found.frame }));
  return inner && cursorAt(turn, inner, found.point);
}
