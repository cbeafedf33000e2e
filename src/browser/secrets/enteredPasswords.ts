import { MIN_MASKED_LENGTH } from '../../policy/typedPattern';
import { SecretMatcher } from '../../secrets/secretMatcher';

const MAX_PASSWORDS = 50;
const MAX_LENGTH = 200;

interface Entered {
  value: string;
  origin: string;
  matcher?: SecretMatcher;
}

/** The passwords that were entered in one session, by an agent or a person, each with where that first was. */
export class EnteredPasswords {
  readonly #entries = new Map<string, Entered>();

  /** A person's `entry` grows key by key, and replaces what it held. */
  note(value: string, origin: string, entry = value): void {
    const isKnown = [...this.#entries.values()].some((known) => known.value === value);
    if (isKnown && entry === value) return;
    this.#entries.delete(entry);
    if (isKnown || value.trim().length < MIN_MASKED_LENGTH || value.length > MAX_LENGTH) return;
    this.#entries.set(entry, { value, origin });
    const [oldest = entry] = this.#entries.keys();
    if (this.#entries.size > MAX_PASSWORDS) this.#entries.delete(oldest);
  }

  areAllFrom(origin: string): boolean {
    return [...this.#entries.values()].every((entered) => entered.origin === origin);
  }

  originsOfThoseIn(text: string): string[] {
    return [...this.#entries.values()].filter((entered) => holds(text, entered)).map(({ origin }) => origin);
  }
}

function holds(text: string, entered: Entered): boolean {
  // A test account's password is often a word such as "admin", which counts only as a field's whole value.
  if (/^[a-z]+$/i.test(entered.value)) {
    return new RegExp(String.raw`(?:=|": ?"|\r\n\r\n)${entered.value}(?:[&"\r\n]|$)`).test(text);
  }
  entered.matcher ??= new SecretMatcher(entered.value);
  return entered.matcher.isIn(text);
}
