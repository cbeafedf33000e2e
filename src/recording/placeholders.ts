import { unescape } from 'node:querystring';
import type { Redactor } from '../policy/redaction/redactor';
import { holdsToken, isSecretParameter } from '../policy/secretWords';
import { MIN_MASKED_LENGTH, typedPatterns } from '../policy/typedPattern';
import { HIDDEN, withoutSecrets } from '../policy/withoutSecrets';
import { isVolatile } from '../protocol/volatileText';
import type { RunText } from '../store/runFormat';
import type { Secret } from './entry';

type Piece = Exclude<RunText, string>[number];

const MAX_NAME_LENGTH = 30;
const MAX_MATCHED_LENGTH = 4000;
const URL_PARTS = /^([a-z]+:\/\/)(?:([^:@/]*)(?::([^@/]*))?@)?([^/?#]*)([^?#]*)(.*)$/is;
const PARAMETER = /([?&#;][^?&#;=]*=)([^&#]*)/;
/** In other paths, such a part is the id of a record. */
const GRANTS_ACCESS = /reset|token|invit|verif|confirm|magic|auth|share|key|session|activat|login|hook/i;
const RECORD_ID = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24})$|^([a-z]{3,}-){2}/i;

/** Takes the secrets out of one run's texts, and names them. */
export class Placeholders {
  readonly byName = new Map<string, Secret>();
  readonly #known: { secret: Secret; pattern: RegExp }[] = [];
  readonly #short: Secret[] = [];
  readonly #redactor: Redactor;

  constructor(secrets: readonly Secret[], redactor: Redactor) {
    this.#redactor = redactor;
    // The longest go first, or one that holds another would be left in part.
    for (const secret of secrets.toSorted((a, b) => b.value.length - a.value.length)) this.#learn(secret);
  }

  of(secret: Secret): Piece {
    const isSame = (other: Secret): boolean =>
      other === secret || (secret.value !== '' && other.value === secret.value);
    const known = [...this.byName].find(([, other]) => isSame(other))?.[0];
    if (known) return { secret: known };
    const words = this.#split(secret.label).filter((piece) => typeof piece === 'string');
    const label =
      /password/i.test(secret.label) && secret.label.length > MAX_NAME_LENGTH ? 'password' : words.join(' ');
    const stem = nameFrom(/^password\W*$/i.test(secret.label) ? 'password' : label);
    let name = stem;
    for (let number = 2; this.byName.has(name); number++) name = `${stem}_${number}`;
    this.byName.set(name, secret);
    return { secret: name };
  }

  /** With `step`, a plain word that was entered no earlier is the page's own: a password is often one such as "admin". */
  text(raw: string, step?: number): RunText {
    return this.#named(this.#split(raw, step));
  }

  /** The same for a locator or a check, where even a short word is known that a person had typed by then. */
  shown(raw: string, step?: number): RunText {
    let pieces = this.#split(raw, step);
    for (const secret of this.#short) {
      const isTyped = secret.isPersons && secret.step !== undefined && secret.step < (step ?? Infinity);
      if (isTyped) pieces = splitAt(pieces, wordPattern(secret.value.trim()), secret);
    }
    return this.#named(pieces);
  }

  secretsIn(raw: string): Secret[] {
    return this.#split(raw).filter((piece) => typeof piece !== 'string');
  }

  /** For a text that is only read. */
  hide(raw: string): string {
    return withoutSecrets(
      this.#split(raw)
        .map((piece) => (typeof piece === 'string' ? piece : HIDDEN))
        .join(''),
    );
  }

  /** An address that can be opened again. A placeholder in it stands for a text that is yet to be encoded. */
  url(raw: string): RunText {
    const [, scheme, user, password, host = '', path = '', rest = ''] = URL_PARTS.exec(raw) ?? [];
    if (scheme === undefined) return this.text(raw);
    const login = user
      ? [this.#found('user', user), ...(password ? [':', this.#found('password', password)] : []), '@']
      : [];
    const inPath = (part: string): Piece[] => {
      const isToken = holdsToken(part) && (GRANTS_ACCESS.test(raw) || !RECORD_ID.test(part));
      return isToken ? [this.#found('token', part)] : [this.text(part)].flat();
    };
    const pieces = (path + rest).split(PARAMETER).flatMap((part, index, parts): Piece[] => {
      if (index % 3 === 1) return [part];
      if (index % 3 === 0) return part.split(/([/#?&])/).flatMap(inPath);
      const name = parts[index - 1]?.slice(1, -1) ?? '';
      const value = unescape(part.replaceAll('+', ' '));
      const whole = [...this.#short, ...this.#known.map(({ secret }) => secret)].find((known) => known.value === value);
      if (whole) return [this.of(whole)];
      // An address inside an address may hold a secret of its own.
      const holdsOne = value
        .split(/[?&#]/)
        .some((pair) => pair.includes('=') && isSecretParameter(pair.split('=')[0] ?? ''));
      const isSecret = value !== '' && (isSecretParameter(name) || holdsToken(value) || holdsOne);
      return isSecret ? [this.#found(name, part.replaceAll('+', ' '))] : [this.text(part)].flat();
    });
    return asText([scheme, ...login, host, ...pieces]);
  }

  /** An address to compare: it has no query, and `*` for each part that is secret or may be another next time. */
  place(raw: string): string {
    const url = URL.parse(raw);
    if (!url || !/^https?:$/.test(url.protocol)) return url?.protocol === 'about:' ? raw : (url?.protocol ?? '');
    const route = /^#!?\/[^?=]*/.exec(url.hash)?.[0] ?? '';
    const isSteady = (part: string): boolean =>
      !/^\d+$/.test(part) && !isVolatile(unescape(part)) && !holdsToken(part) && this.secretsIn(part).length === 0;
    return url.origin + (url.pathname + route).replace(/[^/#]+/g, (part) => (isSteady(part) ? part : '*'));
  }

  #named(pieces: (string | Secret)[]): RunText {
    return asText(pieces.map((piece) => (typeof piece === 'string' ? piece : this.of(piece))));
  }

  #found(label: string, encoded: string): Piece {
    const secret = { label, value: unescape(encoded), isPersons: false };
    const piece = this.of(secret);
    // A short value, such as `code=de`, would be found all over the page.
    if (secret.value.length >= 2 * MIN_MASKED_LENGTH) this.#learn(secret);
    return piece;
  }

  #learn(secret: Secret): void {
    const value = secret.value.trim().slice(0, MAX_MATCHED_LENGTH);
    if (this.#known.some((known) => known.secret.value === secret.value) || !value) return;
    if (value.length < MIN_MASKED_LENGTH) this.#short.push(secret);
    else this.#known.push({ secret, pattern: new RegExp(typedPatterns(value).join('|'), 'iu') });
    // A page shows each line of a text apart.
    for (const line of value.includes('\n') ? value.split('\n') : []) {
      this.#learn({ ...secret, value: line, step: undefined });
    }
  }

  #split(raw: string, step?: number): (string | Secret)[] {
    let pieces: (string | Secret)[] = [raw];
    for (const { secret, pattern } of this.#known) {
      if (step !== undefined && step <= (secret.step ?? 0) && /^\p{L}+$/u.test(secret.value)) continue;
      pieces = splitAt(pieces, pattern, secret);
    }
    return pieces.flatMap((piece) => (typeof piece === 'string' ? this.#splitAtSensitive(piece) : [piece]));
  }

  /** What a reply would mask is a placeholder in a file, so that a replay can still be given it. */
  #splitAtSensitive(text: string): (string | Secret)[] {
    let from = 0;
    const pieces = this.#redactor.find(text).flatMap(({ start, end }) => {
      const before = text.slice(from, start);
      from = end;
      return [before, { label: 'redacted', value: text.slice(start, end), isPersons: false }];
    });
    return [...pieces, text.slice(from)];
  }
}

function splitAt(pieces: (string | Secret)[], pattern: RegExp, secret: Secret): (string | Secret)[] {
  const split = (text: string): (string | Secret)[] =>
    text.split(pattern).flatMap((part, index) => (index > 0 ? [secret, part] : [part]));
  return pieces.flatMap((piece) => (typeof piece === 'string' ? split(piece) : [piece]));
}

/** One character is too common even as a word, so it has to be all of the text. */
function wordPattern(word: string): RegExp {
  const source = Array.from(word, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`).join('');
  return new RegExp(word.length > 1 ? `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])` : `^${source}$`, 'u');
}

function nameFrom(label: string): string {
  const words =
    label
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toUpperCase()
      .match(/[A-Z][A-Z\d]*/g) ?? [];
  return words.join('_').slice(0, MAX_NAME_LENGTH).replace(/_$/, '') || 'TEXT';
}

function asText(pieces: Piece[]): RunText {
  const joined: Piece[] = [];
  for (const piece of pieces.filter(Boolean)) {
    const last = joined.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  const [only = ''] = joined;
  return typeof only === 'string' && joined.length <= 1 ? only : joined;
}
