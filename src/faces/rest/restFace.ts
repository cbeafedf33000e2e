import type { Reply } from '../../commands/command';
import { TillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Exchange, Face, Route } from '../http/face';
import { readJson, sendJson } from '../http/json';

type ToolCall = [name: string, input: unknown];

export function restFace({ pipeline }: Backend): Face {
  const route = (
    method: Route['method'],
    path: string,
    toCall: (exchange: Exchange) => ToolCall | Promise<ToolCall>,
    status = 200,
  ): Route => ({
    method,
    path,
    isPublic: false,
    async handle(exchange, identity) {
      const [name, input] = await toCall(exchange);
      // Over REST the token is the caller, so its default session lasts from one request to the next.
      const caller = { ...identity, id: `rest:${identity.tokenName}`, name: `REST (${identity.tokenName})` };
      const reply = await pipeline.run(caller, name, input, { signal: exchange.signal });
      sendJson(exchange.response, status, toBody(reply));
    },
  });

  return {
    routes: [
      route('POST', '/v1/tools/:name', async ({ params, request }) => [params.name ?? '', await readJson(request)]),
      route('POST', '/v1/sessions', createSession, 201),
      route('GET', '/v1/sessions', () => ['browser_session', { action: 'list' }]),
      route('GET', '/v1/sessions/:id', ({ params }) => ['browser_session', { action: 'info', session: params.id }]),
      route('DELETE', '/v1/sessions/:id', ({ params }) => ['browser_session', { action: 'close', session: params.id }]),
    ],
  };
}

async function createSession({ request }: Exchange): Promise<ToolCall> {
  const body = (await readJson(request)) ?? {};
  if (typeof body !== 'object' || Array.isArray(body)) {
    throw new TillerError('invalid_input', 'The body must be a JSON object, such as {} or {"profile": "work"}.');
  }
  return ['browser_session', { ...body, action: 'create' }];
}

function toBody({ text, data, image }: Reply): Record<string, unknown> {
  return { ...data, text, ...(image && { image }) };
}
