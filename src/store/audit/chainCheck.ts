import type { AuditEntry, AuditProblem } from '../../protocol/audit';
import { FIRST_HEAD, HEAD_LOST, isIntact, parseEntry } from './auditFormat';

export type Place = Pick<AuditProblem, 'file' | 'line'>;

interface Gap {
  place: Place;
  from: number;
  to: number;
}

/** Follows the chain line by line. One fault makes one problem, since the check goes on from what it finds. */
export class ChainCheck {
  entries = 0;
  /** The sound entry with the highest number so far. */
  last: Pick<AuditEntry, 'seq' | 'hash'> | undefined = FIRST_HEAD;
  readonly #problems: (AuditProblem | Gap)[] = [];
  /** The numbers of entries that came after a later one. */
  readonly #late = new Set<number>();
  /** Each line that is no sound entry may have been one. */
  #spoiled = 0;

  report(problem: AuditProblem): void {
    this.#problems.push(problem);
  }

  /** What came before the next line is rightly gone, or has been reported. */
  forgetLast(): void {
    this.last = undefined;
  }

  /** Returns the entry, if it is sound. */
  add(line: string, place: Place): AuditEntry | undefined {
    const entry = parseEntry(line);
    if (!entry || !isIntact(line, entry)) {
      const message = entry ? 'This entry was changed: it does not match its hash.' : 'This line is not a whole entry.';
      this.report({ kind: 'edited', ...place, message });
      this.#spoiled++;
      return undefined;
    }
    this.entries++;
    this.#follow(entry, place);
    if (entry.event === 'recovery' && entry.outcome === HEAD_LOST) {
      const message = 'The head was missing or damaged when this was written, so entries before it may be cut off.';
      this.report({ kind: 'head', ...place, message });
    }
    return entry;
  }

  /** Holds the end of the chain against the number that its head gives. */
  end(seq: number, place: Place): void {
    const reached = (this.last?.seq ?? seq) + this.#spoiled;
    if (reached >= seq) return;
    const message = `The log is cut off: ${describeMissing(reached + 1, seq)} from its end.`;
    this.report({ kind: 'cut_off', ...place, message });
  }

  get problems(): AuditProblem[] {
    return this.#problems.flatMap((found) => ('kind' in found ? found : this.#removalAt(found)));
  }

  #follow({ seq, prev, hash }: AuditEntry, place: Place): void {
    const { last } = this;
    if (last && seq <= last.seq) {
      // A block that was moved is told once.
      if (!this.#late.has(seq - 1)) {
        this.report({
          kind: 'reordered',
          ...place,
          message: `Entry ${seq} is out of order: it follows entry ${last.seq}.`,
        });
      }
      this.#late.add(seq);
      return;
    }
    if (last && seq > last.seq + 1 + this.#spoiled) {
      this.#problems.push({ place, from: last.seq + 1 + this.#spoiled, to: seq - 1 });
    } else if (last && seq === last.seq + 1 && prev !== last.hash) {
      const message = `Entry ${seq} does not follow from the one before it. One of the two was rewritten.`;
      this.report({ kind: 'edited', ...place, message });
    }
    this.last = { seq, hash };
    this.#spoiled = 0;
  }

  /** A gap whose entries all turn up later is a reordering, which is told where they do. */
  #removalAt({ place, from, to }: Gap): AuditProblem[] {
    let first = from;
    while (this.#late.has(first)) first++;
    if (first > to) return [];
    return [{ kind: 'removed', ...place, message: `Before this line, ${describeMissing(first, to)}.` }];
  }
}

function describeMissing(from: number, to: number): string {
  return from === to ? `entry ${from} is missing` : `entries ${from} to ${to} are missing`;
}
