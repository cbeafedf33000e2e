import type { BoundedLog } from '../../../browser/boundedLog';
import type { LogUpdate } from '../../../protocol/uiViews';

const MAX_NEW_ROWS = 2000;

/** Follows a log: its new entries, and those whose rows have changed. */
export class LogFeed<Entry extends { id: number }, Row> {
  readonly #log: BoundedLog<Entry>;
  readonly #rowOf: (entry: Entry) => Row;
  readonly #mayChange: (entry: Entry) => boolean;
  /** The rows that may yet change, as they were last sent. */
  readonly #unsettled = new Map<number, string>();
  #lastId = 0;
  #sentDropped: number | undefined;

  constructor(log: BoundedLog<Entry>, rowOf: (entry: Entry) => Row, mayChange: (entry: Entry) => boolean) {
    this.#log = log;
    this.#rowOf = rowOf;
    this.#mayChange = mayChange;
  }

  next(): LogUpdate<Row> | undefined {
    const { dropped, lastId } = this.#log;
    const ids = [...this.#unsettled.keys()];
    const start = Math.max(this.#lastId, dropped);
    this.#lastId = Math.min(lastId, start + MAX_NEW_ROWS);
    for (let id = start + 1; id <= this.#lastId; id++) ids.push(id);

    const rows = ids.flatMap((id) => this.#rowIfChanged(id) ?? []);
    if (rows.length === 0 && dropped === this.#sentDropped) return undefined;
    this.#sentDropped = dropped;
    return { rows, dropped };
  }

  #rowIfChanged(id: number): Row | undefined {
    const sent = this.#unsettled.get(id);
    const entry = this.#log.get(id);
    this.#unsettled.delete(id);
    if (!entry) return undefined;
    const row = this.#rowOf(entry);
    if (!this.#mayChange(entry)) return row;
    const written = JSON.stringify(row);
    this.#unsettled.set(id, written);
    return written === sent ? undefined : row;
  }
}
