import { createHash } from 'node:crypto';
import { InvalidGrantError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { AuthorizationParams } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import type { OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import {
  findIssued,
  issueToken,
  listIssued,
  revokeIssued,
  type IssuedToken,
  type TokenRequest,
} from '../../store/issuedTokens';
import { randomToken } from '../../store/storedTokens';
import type { Backend } from '../backend';
import type { Client } from './clients';
import { ExpiringMap } from './expiringMap';

// A grant is the issued tokens of one name, which is derived from a random key. Its code is an issued token too, so
// whatever revokes tokens, in any process, takes a pending code with them. Each refresh token starts with the key, so
// a spent one still proves which grant it came from, and none has to be remembered.

const CODE_MS = 60_000;
const ACCESS_MS = 3_600_000;
const REFRESH_MS = 30 * 86_400_000;
/** A client with several calls under way refreshes once for each, all with the same token. */
const REPEAT_MS = 10_000;
const MAX_REMEMBERED = 100;

/** What the owner chose on the consent page. */
export type Terms = Pick<TokenRequest, 'scopes' | 'allow' | 'profiles'>;

interface PendingCode {
  readonly clientId: string;
  readonly key: string;
  readonly request: AuthorizationParams;
  isSpent: boolean;
}

export class Grants {
  readonly #backend: Backend;
  readonly #dataDir: string;
  readonly #audience: string;
  readonly #codes = new ExpiringMap<PendingCode>(CODE_MS, MAX_REMEMBERED);
  readonly #lateRefreshes = new ExpiringMap<Promise<OAuthTokens>>(REPEAT_MS, MAX_REMEMBERED);

  constructor(backend: Backend, audience: string) {
    this.#backend = backend;
    this.#dataDir = backend.options.dataDir;
    this.#audience = audience;
  }

  /** Makes a grant, and returns its authorization code. */
  async open(client: Client, request: AuthorizationParams, terms: Terms): Promise<string> {
    const key = randomToken();
    const name = nameOf(client, key);
    const code = await issueToken(this.#dataDir, {
      ...terms,
      name,
      clientId: client.client_id,
      audience: this.#audience,
      use: 'refresh',
      expiresAt: Date.now() + CODE_MS,
    });
    this.#codes.set(code, { clientId: client.client_id, key, request, isSpent: false });
    this.#backend.host.log.info('An OAuth client was allowed', { name, scopes: terms.scopes.join(' ') });
    return code;
  }

  challengeOf(client: Client, code: string): string {
    return this.#pending(client, code).request.codeChallenge;
  }

  async redeem(client: Client, code: string, redirectUri: string | undefined): Promise<OAuthTokens> {
    const pending = this.#pending(client, code);
    if (pending.isSpent) {
      await this.#end(client, nameOf(client, pending.key), 'its code was used twice');
      throw ended('code');
    }
    // OAuth 2.1 lets a client leave it out, since PKCE binds the code.
    if (redirectUri !== undefined && redirectUri !== pending.request.redirectUri) {
      throw new InvalidGrantError('The redirect_uri is not the one that the code was sent to.');
    }
    pending.isSpent = true;
    const issued = findIssued(this.#dataDir, code);
    if (!issued) throw ended('code');
    return this.#exchange(client, issued, pending.key);
  }

  async refresh(client: Client, token: string): Promise<OAuthTokens> {
    const [key = '', secret = ''] = token.split('.');
    const name = nameOf(client, key);
    const repeatKey = `${client.client_id} ${key} ${secret}`;
    const earlier = this.#lateRefreshes.get(repeatKey);
    if (earlier) {
      const tokens = await earlier;
      if (findIssued(this.#dataDir, tokens.access_token)) return tokens;
    }
    const issued = findIssued(this.#dataDir, secret);
    if (issued?.use !== 'refresh' || issued.name !== name || issued.clientId !== client.client_id) {
      await this.#end(client, name, 'a refresh token was used twice');
      throw ended('refresh token');
    }
    if (issued.audience !== this.#audience) {
      throw new InvalidGrantError('The refresh token was issued for another address. Authorize again.');
    }
    const exchange = this.#exchange(client, issued, key);
    this.#lateRefreshes.set(repeatKey, exchange);
    return exchange;
  }

  /** Either of a grant's tokens ends all of it. */
  async revoke(client: Client, token: string): Promise<void> {
    const [key = ''] = token.split('.');
    const name = findIssued(this.#dataDir, token)?.name ?? nameOf(client, key);
    await this.#end(client, name, 'its client revoked it');
  }

  #pending(client: Client, code: string): PendingCode {
    const pending = this.#codes.get(code);
    if (pending?.clientId !== client.client_id) throw ended('code');
    return pending;
  }

  /** The new tokens come first: a grant that had none for a moment would lose its browsers. */
  async #exchange(client: Client, spent: IssuedToken, key: string): Promise<OAuthTokens> {
    const { name, scopes, allow, profiles, audience, clientId } = spent;
    const grant = { name, scopes, allow, profiles, audience, clientId };
    const access = await issueToken(this.#dataDir, { ...grant, expiresAt: Date.now() + ACCESS_MS });
    const secret = await issueToken(this.#dataDir, { ...grant, expiresAt: Date.now() + REFRESH_MS, use: 'refresh' });
    const hasStood = (await revokeIssued(this.#dataDir, ({ file }) => file === spent.file)) === 1;
    await this.#dropOldAccess(name);
    if (!hasStood || !findIssued(this.#dataDir, access)) {
      await this.#end(client, name, 'it was revoked during an exchange');
      throw ended('grant');
    }
    return {
      token_type: 'Bearer',
      access_token: access,
      expires_in: ACCESS_MS / 1000,
      refresh_token: `${key}.${secret}`,
      scope: scopes.join(' '),
    };
  }

  /** The one before the newest stays, for requests that are already on their way. */
  async #dropOldAccess(name: string): Promise<void> {
    const accessTokens = listIssued(this.#dataDir).filter((issued) => issued.name === name && !issued.use);
    const old = new Set(accessTokens.slice(0, -2).map(({ file }) => file));
    await revokeIssued(this.#dataDir, ({ file }) => old.has(file));
  }

  async #end(client: Client, name: string, reason: string): Promise<void> {
    const isOfGrant = (issued: IssuedToken): boolean => issued.name === name && issued.clientId === client.client_id;
    if ((await revokeIssued(this.#dataDir, isOfGrant)) === 0) return;
    this.#backend.access.refresh();
    this.#backend.host.log.info(`An OAuth grant has ended: ${reason}`, { name });
  }
}

/** The client's own name only helps a person to know the grant. The key makes it unique. */
function nameOf({ client_name: clientName = '' }: Client, key: string): string {
  const words =
    clientName
      .toLowerCase()
      .slice(0, 20)
      .match(/[a-z\d]+/g) ?? [];
  return ['oauth', ...words, createHash('sha256').update(key).digest('hex').slice(0, 12)].join('-');
}

function ended(what: string): InvalidGrantError {
  return new InvalidGrantError(`The ${what} is unknown, expired, spent or revoked. Authorize again.`);
}
