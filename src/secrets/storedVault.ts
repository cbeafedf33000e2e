import * as z from 'zod';
import { hasCode, TillerError } from '../protocol/errors';
import type { Vault, VaultSecret } from '../protocol/vault';
import { isSecretName, parseSecretName, parseSecretOrigin, parseSecretValue } from './secretInput';

const VERSION = 1;
const STORE_AGAIN = 'Remove it, or store it again.';

/** A place that keeps texts encrypted, by name. */
export interface SecretStore {
  /** For messages, such as "the system keychain". */
  readonly title: string;
  keys(): Promise<string[]>;
  get(key: string): Promise<string | undefined>;
  store(key: string, text: string): Promise<void>;
  delete(key: string): Promise<void>;
}

/** `origin` is undefined for an entry that cannot be read. */
export interface ListedSecret {
  name: string;
  origin: string | undefined;
}

/** Secrets in a store. The origin is kept in one entry with the value, so that no file can rebind it. */
export class StoredVault implements Vault {
  readonly #store: SecretStore;

  constructor(store: SecretStore) {
    this.#store = store;
  }

  get title(): string {
    return this.#store.title;
  }

  async names(): Promise<string[]> {
    return [...new Set(await this.#store.keys())].filter(isSecretName).sort();
  }

  async get(name: string): Promise<VaultSecret | undefined> {
    const text = await this.#store.get(name);
    if (text !== undefined) return { name, ...this.#parse(name, text) };
    // A locked keychain lists its entries, but gives none out.
    if ((await this.names()).includes(name)) throw this.#locked();
    return undefined;
  }

  async list(): Promise<ListedSecret[]> {
    const listed: ListedSecret[] = [];
    // One by one, since each may ask the person to unlock the keychain.
    for (const name of await this.names()) {
      const secret = await this.get(name).catch((error: unknown) => {
        if (!hasCode(error, 'storage_failed')) throw error;
      });
      listed.push({ name, origin: secret?.origin });
    }
    return listed;
  }

  /** Replaces a secret of the same name. */
  async set({ name, origin, value }: VaultSecret): Promise<void> {
    const key = parseSecretName(name);
    const text = JSON.stringify({
      version: VERSION,
      origin: parseSecretOrigin(origin),
      value: parseSecretValue(value),
    });
    await this.#store.store(key, text);
    if ((await this.#store.get(key)) !== text) throw this.#locked();
  }

  async remove(name: string): Promise<void> {
    const names = await this.names();
    if (!names.includes(name)) throw unknownSecret(name, names);
    await this.#store.delete(name);
    if ((await this.names()).includes(name)) throw this.#locked();
  }

  #locked(): TillerError {
    return new TillerError('no_keychain', `Tiller was not let into ${this.title}. Unlock it, and try again.`);
  }

  /** No message here may quote the entry. */
  #parse(name: string, text: string): Omit<VaultSecret, 'name'> {
    const entry = z.object({ version: z.literal(VERSION), origin: z.string(), value: z.string() });
    try {
      const { origin, value } = entry.parse(JSON.parse(text));
      return { origin: parseSecretOrigin(origin), value: parseSecretValue(value) };
    } catch {
      const cause = `The secret ${name} in ${this.title} is damaged, or from a newer Tiller.`;
      throw new TillerError('storage_failed', `${cause} ${STORE_AGAIN}`);
    }
  }
}

export function unknownSecret(name: string, names: readonly string[]): TillerError {
  const known = names.length > 0 ? `The secrets are ${names.join(', ')}.` : 'There are none yet.';
  const adding = 'A person adds one with "tiller secret set", or with "Tiller: Add Secret" in the editor.';
  return new TillerError('not_found', `There is no secret ${name}. ${known} ${adding}`);
}
