import type { Reply } from '../../commands/command';
import type { Caller } from '../../protocol/caller';
import { TillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Exchange, Face, Route } from '../http/face';
import { readJson, sendJson } from '../http/json';
import type { Identity } from '../http/tokens';
import { REST_ROUTES, type RestRoute } from './restRoutes';

export function restFace({ pipeline }: Backend): Face {
  const resource = (route: RestRoute): Route => ({
    method: route.method,
    path: route.path,
    isPublic: false,
    async handle(exchange, identity) {
      const input = { ...(await inputOf(route, exchange)), ...route.fixed, ...exchange.params };
      const reply = await pipeline.run(callerOf(identity), route.command, input, { signal: exchange.signal });
      const wantsJson = /\bapplication\/json\b/i.test(exchange.request.headers.accept ?? '');
      if (route.fileTypes && !wantsJson) sendFile(exchange, reply);
      else sendJson(exchange.response, route.status ?? 200, toBody(reply));
    },
  });
  const anyTool: Route = {
    method: 'POST',
    path: '/v1/tools/:name',
    isPublic: false,
    async handle({ params, request, response, signal }, identity) {
      const reply = await pipeline.run(callerOf(identity), params.name ?? '', await readJson(request), { signal });
      sendJson(response, 200, toBody(reply));
    },
  };
  const description: Route = {
    method: 'GET',
    path: '/openapi.json',
    isPublic: true,
    async handle({ response }: Exchange) {
      sendJson(response, 200, (await import('./openApi')).openApiDocument(pipeline.commands));
    },
  };
  return { routes: [anyTool, description, ...REST_ROUTES.map(resource)] };
}

/** Over REST the token is the caller, so its default session lasts from one request to the next. */
function callerOf(identity: Identity): Caller {
  return { ...identity, id: `rest:${identity.tokenName}`, name: `REST (${identity.tokenName})` };
}

async function inputOf({ method, takes }: RestRoute, { request, url }: Exchange): Promise<object> {
  // Clients add parameters of their own to a bare route, such as one against caches. No body may fail a stop.
  if (takes?.length === 0) return {};
  if (method !== 'POST') return Object.fromEntries(url.searchParams);
  const body = (await readJson(request)) ?? {};
  if (typeof body === 'object' && !Array.isArray(body)) return body;
  throw new TillerError('invalid_input', 'The body must be a JSON object. /openapi.json lists its fields.');
}

function toBody({ text, data, image }: Reply): Record<string, unknown> {
  return { ...data, text, ...(image && { image }) };
}

function sendFile({ response }: Exchange, { data = {} }: Reply): void {
  const bytes = Buffer.from(String(data.base64), 'base64');
  response.writeHead(200, {
    'content-type': String(data.mimeType),
    'content-length': bytes.length,
    // A page's content is never shown on the dashboard's origin.
    'content-disposition': 'attachment',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(bytes);
}
