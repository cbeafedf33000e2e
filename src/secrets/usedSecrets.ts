import { MASK } from '../policy/typedPattern';
import type { SecretLabel, VaultSecret } from '../protocol/vault';
import { SecretMatcher } from './secretMatcher';

const OWN_MARKS = String.raw`</?untrusted-page|\[withheld\]`;

/** The vault's secrets that have been entered, and that no text may repeat. A runtime has a set, and so has each session. */
export class UsedSecrets {
  readonly #used: { secret: VaultSecret; matcher: SecretMatcher }[] = [];

  get isEmpty(): boolean {
    return this.#used.length === 0;
  }

  get all(): VaultSecret[] {
    return this.#used.map(({ secret }) => secret);
  }

  /** A secret that was changed in the vault is known by both its values. */
  add(secret: VaultSecret): void {
    const { name, origin, value } = secret;
    if (this.all.some((known) => known.name === name && known.origin === origin && known.value === value)) return;
    this.#used.push({ secret, matcher: new SecretMatcher(value, String.raw`${OWN_MARKS}|\{\{secret:${name}\}\}`) });
    // The longest go first, or one that holds another would be left in part.
    this.#used.sort((a, b) => b.secret.value.length - a.secret.value.length);
  }

  /** Those that the text holds, plain or encoded. */
  foundIn(text: string): VaultSecret[] {
    return this.#used.filter(({ matcher }) => matcher.isIn(text)).map(({ secret }) => secret);
  }

  firstIn(text: string): SecretLabel | undefined {
    return this.#used.find(({ matcher }) => matcher.isIn(text))?.secret;
  }

  mask(text: string): string {
    return this.#used.reduce((masked, { matcher }) => matcher.replace(masked, MASK), text);
  }

  /** A copy of plain data with each of its texts masked, but for those whose own field is named in `kept`. */
  maskTexts<Data>(data: Data, kept?: ReadonlySet<string>): Data {
    const visit = (value: unknown, field = ''): unknown => {
      if (typeof value === 'string') return kept?.has(field) ? value : this.mask(value);
      if (Array.isArray(value)) return value.map((item) => visit(item));
      if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, key)]));
    };
    // Only texts change, and they stay texts.
    return this.isEmpty ? data : (visit(data) as Data);
  }
}
