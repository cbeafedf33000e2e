import { InvalidTargetError, OAuthError, ServerError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import { messageOf } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Clients } from './clients';
import type { Consent } from './consent';
import type { Grants } from './grants';
import type { OAuthAddresses } from './oauthAddresses';

interface Parts {
  readonly clients: Clients;
  readonly consent: Consent;
  readonly grants: Grants;
  readonly addresses: OAuthAddresses;
  readonly log: Logger;
}

/** What the SDK's router calls, once it has checked a request's form, its client and its PKCE verifier. */
export function oauthProvider({ clients, consent, grants, addresses, log }: Parts): OAuthServerProvider {
  /** The router would hide the cause of a failure, such as a full disk. */
  const attempt = async <Result>(work: () => Result | Promise<Result>): Promise<Result> => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof OAuthError) throw error;
      log.error('An OAuth request failed', { error: messageOf(error) });
      throw new ServerError("The request failed. Tiller's log says why.");
    }
  };
  const attemptFor = <Result>(resource: URL | undefined, work: () => Result | Promise<Result>): Promise<Result> =>
    attempt(() => {
      if (!resource || addresses.isOwnResource(resource)) return work();
      throw new InvalidTargetError(`This server gives access only to ${addresses.audience}. Use that as the resource.`);
    });

  return {
    clientsStore: {
      getClient: (id) => attempt(() => clients.find(id)),
      registerClient: (metadata) => attempt(() => clients.register(metadata)),
    },
    authorize: (client, params, response) => attemptFor(params.resource, () => consent.ask(client, params, response)),
    challengeForAuthorizationCode: (client, code) => attempt(() => grants.challengeOf(client, code)),
    exchangeAuthorizationCode: (client, code, _verifier, redirectUri, resource) =>
      attemptFor(resource, () => grants.redeem(client, code, redirectUri)),
    exchangeRefreshToken: (client, token, _scopes, resource) =>
      attemptFor(resource, () => grants.refresh(client, token)),
    revokeToken: (client, { token }) => attempt(() => grants.revoke(client, token)),
    // Only the SDK's own middleware would call it.
    verifyAccessToken: () => Promise.reject(new ServerError('Access tokens are checked by the listener.')),
  };
}
