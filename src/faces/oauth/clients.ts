import { randomUUID } from 'node:crypto';
import { CustomOAuthError, TooManyRequestsError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js';
import { isLoopbackHost } from '../../policy/exposure';
import { shorten } from '../../protocol/shorten';
import { listIssued } from '../../store/issuedTokens';
import { findClient, listClients, removeClient, saveClient, type OAuthClient } from '../../store/oauthClients';

export type Client = OAuthClientInformationFull;

export const MAX_CLIENTS = 100;
const MAX_NAME_LENGTH = 80;
const MAX_REDIRECTS = 10;
const MAX_REDIRECT_LENGTH = 500;
/** A browser handles these itself, so none leads to an app. */
const BROWSER_SCHEMES = /^(about|blob|chrome.*|devtools|edge|file|filesystem|ftp|view-source|wss?):$/;

/** Dynamic registration. Anyone who reaches the port may register, which gives no access. */
export class Clients {
  readonly #dataDir: string;
  #lastRegistration: Promise<unknown> = Promise.resolve();

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  async find(id: string): Promise<Client | undefined> {
    const stored = await findClient(this.#dataDir, id);
    return stored && toClient(stored);
  }

  async register(metadata: Omit<Client, 'client_id'>): Promise<Client> {
    checkRedirects(metadata.redirect_uris);
    const stored: OAuthClient = {
      id: randomUUID(),
      name: plainName(metadata.client_name),
      redirectUris: metadata.redirect_uris,
      secret: metadata.client_secret,
      registeredAt: Date.now(),
    };
    // One at a time, or several would take the same free place.
    const registration = this.#lastRegistration.then(() => this.#add(stored));
    this.#lastRegistration = Promise.allSettled([registration]);
    await registration;
    return toClient(stored);
  }

  /** The oldest clients without a grant give way. */
  async #add(client: OAuthClient): Promise<void> {
    const clients = await listClients(this.#dataDir);
    const excess = Math.max(0, clients.length + 1 - MAX_CLIENTS);
    const granted = new Set(listIssued(this.#dataDir).map(({ clientId }) => clientId));
    const spare = clients.filter(({ id }) => !granted.has(id)).slice(0, excess);
    if (spare.length < excess) {
      throw new TooManyRequestsError(`${MAX_CLIENTS} clients have access. Remove one with tiller token revoke.`);
    }
    await Promise.all(spare.map(({ id }) => removeClient(this.#dataDir, id)));
    await saveClient(this.#dataDir, client);
  }
}

function toClient({ id, name, redirectUris, secret, registeredAt }: OAuthClient): Client {
  return {
    client_id: id,
    client_id_issued_at: Math.floor(registeredAt / 1000),
    client_name: name,
    redirect_uris: redirectUris,
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: secret === undefined ? 'none' : 'client_secret_post',
    ...(secret !== undefined && { client_secret: secret, client_secret_expires_at: 0 }),
  };
}

/** Without control characters, or the marks that turn text around. */
function plainName(given = ''): string {
  const name = given.replace(/\s+/g, ' ').replace(/[\p{Cc}\p{Cf}]/gu, '');
  return shorten(name.trim(), MAX_NAME_LENGTH) || 'Unnamed client';
}

function checkRedirects(uris: readonly string[]): void {
  const refusal = (rule: string): Error => new CustomOAuthError('invalid_redirect_uri', rule);
  if (uris.length === 0 || uris.length > MAX_REDIRECTS) throw refusal(`Give 1 to ${MAX_REDIRECTS} redirect_uris.`);
  for (const uri of uris) {
    if (uri.length > MAX_REDIRECT_LENGTH) {
      throw refusal(`A redirect URI has at most ${MAX_REDIRECT_LENGTH} characters.`);
    }
    const { protocol, hostname, username, password } = new URL(uri);
    if (username || password || uri.includes('#')) throw refusal('A redirect URI has no user name and no fragment.');
    if (BROWSER_SCHEMES.test(protocol) || (protocol === 'http:' && !isLoopbackHost(hostname))) {
      throw refusal("A redirect URI uses https, http on loopback, or an app's own scheme.");
    }
  }
}
