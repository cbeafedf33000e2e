import { MASK, MIN_MASKED_LENGTH, typedPatterns } from '../../policy/typedPattern';
import type { UsedSecrets } from '../../secrets/usedSecrets';

const MAX_ENTRIES = 500;
const MAX_LINE_LENGTH = 4000;
/** Tiller's own marks, which stay whole whatever was typed. */
const KEPT = String.raw`(?<kept></?untrusted-page|\[withheld\]|cursor "\d+\.\d+")`;
const BASIC_CREDENTIALS = /\b(Basic )([A-Za-z\d+/]{4,}={0,2})/g;

/** What was typed in one session, kept in memory so that no reply repeats it. */
export class TypedTexts {
  readonly #entries = new Map<string, string[]>();
  readonly #secrets: UsedSecrets | undefined;
  #pattern: RegExp | undefined;

  /** The vault's `secrets` are masked along with what was typed, but are none of its `lines`. */
  constructor(secrets?: UsedSecrets) {
    this.#secrets = secrets;
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0 && (this.#secrets?.isEmpty ?? true);
  }

  get lines(): string[] {
    return [...this.#entries.values()].flat();
  }

  /** Replaces what the same entry held. */
  record(entry: string, lines: string[]): void {
    const kept = lines.map((line) => line.trim().slice(0, MAX_LINE_LENGTH)).filter(Boolean);
    if (kept.length > 0) this.#entries.set(entry, kept);
    else this.#entries.delete(entry);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES && oldest !== undefined) this.#entries.delete(oldest);
    this.#pattern = undefined;
  }

  /** A form puts even a short text in an address, where its field's name makes it recognisable. */
  recordQueryOf(url: string): void {
    for (const [name, value] of URL.parse(url)?.searchParams ?? []) {
      if (value.length < MIN_MASKED_LENGTH && this.has(value)) this.record(`${name}=${value}`, [`${name}=${value}`]);
    }
  }

  has(text: string): boolean {
    return this.lines.includes(text);
  }

  mask(whole: string): string {
    const text = this.#secrets?.mask(whole) ?? whole;
    if (this.#entries.size === 0) return text;
    return this.#maskPlain(text).replace(BASIC_CREDENTIALS, (match, scheme: string, encoded: string) => {
      const bytes = Buffer.from(encoded, 'base64');
      // A page's btoa writes Latin-1, and the browser itself UTF-8.
      const isTyped = [bytes.toString('utf8'), bytes.toString('latin1')].some((pair) => this.#isInCredentials(pair));
      return isTyped ? scheme + MASK : match;
    });
  }

  isIn(text: string): boolean {
    return this.#maskPlain(text) !== text || this.#secrets?.firstIn(text) !== undefined;
  }

  #isInCredentials(pair: string): boolean {
    const parts = pair.split(':');
    return parts.length > 1 && (parts.some((part) => this.has(part)) || this.isIn(pair));
  }

  #maskPlain(text: string): string {
    this.#pattern ??= this.#compile();
    return text.replace(this.#pattern, (_match, kept: string | undefined) => kept ?? MASK);
  }

  #compile(): RegExp {
    const lines = this.lines;
    // A code that is typed into a row of boxes is sent as one.
    const codes = lines
      .map((line) => (line.length === 1 ? line : '\n'))
      .join('')
      .split('\n');
    const texts = [...new Set([...lines, ...codes])].filter(({ length }) => length >= MIN_MASKED_LENGTH);
    const longestFirst = texts.sort((a, b) => b.length - a.length);
    return new RegExp([KEPT, ...longestFirst.flatMap(typedPatterns)].join('|'), 'giu');
  }
}
