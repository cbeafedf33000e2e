import type { RequestListener } from 'node:http';
import type { Backend } from '../backend';
import type { Face, ProtectedResource, Route } from '../http/face';
import { OAuthAddresses } from './oauthAddresses';
import { OAUTH_ROUTES, RESOURCE_METADATA_PATH } from './oauthPaths';
import { OwnerProof } from './ownerProof';

export interface OAuthFace extends Face {
  /** For the MCP face's routes. */
  readonly resource: ProtectedResource;
  readonly proof: OwnerProof;
}

/** OAuth for MCP clients. The server behind these routes loads at the first request for one of them. */
export function oauthFace(backend: Backend, listenOrigin: string, ownerToken: string): OAuthFace {
  const addresses = new OAuthAddresses(listenOrigin, backend.options.publicUrl);
  const proof = new OwnerProof(ownerToken);
  let loading: Promise<RequestListener> | undefined;
  const routes = OAUTH_ROUTES.map((route): Route => ({
    ...route,
    isPublic: true,
    async handle({ request, response }) {
      loading ??= import('./oauthBundle').then(({ oauthServer }) => oauthServer(backend, addresses, proof));
      const serve = await loading;
      serve(request, response);
    },
  }));
  const resource: ProtectedResource = {
    audience: addresses.audience,
    metadataUrlFor: (request) => addresses.originFor(request) + RESOURCE_METADATA_PATH,
  };
  return { routes, resource, proof };
}
