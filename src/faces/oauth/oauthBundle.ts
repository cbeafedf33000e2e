import type { RequestListener } from 'node:http';
import { InvalidRequestError, ServerError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import express, { type ErrorRequestHandler } from 'express';
import { DEFAULT_SCOPES } from '../../policy/scopes';
import { messageOf } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Backend } from '../backend';
import { Clients } from './clients';
import { Consent } from './consent';
import { Grants } from './grants';
import type { OAuthAddresses } from './oauthAddresses';
import { CONSENT_PATH, RESOURCE_PATH } from './oauthPaths';
import { oauthProvider } from './oauthProvider';
import type { OwnerProof } from './ownerProof';

// A bundle of its own, so that no start pays for express.

/** Its checks would print a warning for the headers that every tunnel adds. */
const rateLimit = { validate: false };

export function oauthServer(backend: Backend, addresses: OAuthAddresses, proof: OwnerProof): RequestListener {
  const { options, host } = backend;
  const grants = new Grants(backend, addresses.audience);
  const consent = new Consent(grants, proof, options.profile);
  const provider = oauthProvider({ clients: new Clients(options.dataDir), consent, grants, addresses, log: host.log });

  const app = express().disable('x-powered-by');
  for (const origin of addresses.origins) {
    const router = mcpAuthRouter({
      provider,
      issuerUrl: new URL(origin),
      resourceServerUrl: new URL(RESOURCE_PATH, origin),
      resourceName: 'Tiller',
      // A client asks for all that are listed.
      scopesSupported: [...DEFAULT_SCOPES],
      authorizationOptions: { rateLimit },
      clientRegistrationOptions: { rateLimit, clientSecretExpirySeconds: 0 },
      // Codes and tokens cannot be guessed, and a limit would let a stranger hold up a refresh or a revocation.
      tokenOptions: { rateLimit: false },
      revocationOptions: { rateLimit: false },
    });
    app.use((request, response, next) => {
      if (addresses.originFor(request) === origin) router(request, response, next);
      else next();
    });
  }
  app.post(CONSENT_PATH, express.urlencoded({ inflate: false }), (request, response) =>
    consent.answer(request.body, response),
  );
  app.use(refusals(host.log));
  return app;
}

/** Express's own answer would show a stack. */
function refusals(log: Logger): ErrorRequestHandler {
  return (error: unknown, _request, response, next) => {
    if (response.headersSent) {
      next(error);
    } else if (error instanceof Error && 'status' in error && Number(error.status) < 500) {
      const refusal = new InvalidRequestError('The body cannot be read. Send a form or JSON, of at most 100 KiB.');
      response.status(Number(error.status)).json(refusal.toResponseObject());
    } else {
      log.error('An OAuth request failed', { error: messageOf(error) });
      response.status(500).json(new ServerError("The request failed. Tiller's log says why.").toResponseObject());
    }
  };
}
