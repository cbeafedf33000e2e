import { createHash, randomBytes } from 'node:crypto';

export const REDIRECT = 'http://127.0.0.1/callback';
const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'by hand', version: '1' } },
};

type Fields = Record<string, string>;
export interface Server {
  origin: string;
  ownerToken: string;
}

export async function register(origin: string, metadata: object = {}) {
  const body = { client_name: 'Hand', redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none', ...metadata };
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${origin}/register`, { method: 'POST', headers, body: JSON.stringify(body) });
  return { status: response.status, ...(await response.json()) };
}

/** The answer of /mcp to a first request with this token. */
export async function initialize(origin: string, token?: string, headers: Fields = {}) {
  const response = await fetch(`${origin}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...INITIALIZE }),
  });
  await response.text();
  return response;
}

/** A client that takes each step by itself, so that a test can get any one of them wrong. */
export async function handClient({ origin, ownerToken }: Server, metadata?: object) {
  const { client_id: id, client_secret: secret } = await register(origin, metadata);
  const verifier = randomBytes(32).toString('base64url');
  const post = (path: string, fields: Fields, headers?: Fields) =>
    fetch(origin + path, { method: 'POST', headers, body: new URLSearchParams(fields), redirect: 'manual' });
  const asClient = async (path: string, fields: Fields) => {
    const response = await post(path, { client_id: id, ...(secret && { client_secret: secret }), ...fields });
    return { status: response.status, ...(await response.json()) };
  };

  const authorizeUrl = (fields: Fields = {}) => {
    const challenge = createHash('sha256').update(verifier).digest('base64url');
    const query = { client_id: id, response_type: 'code', code_challenge: challenge, code_challenge_method: 'S256' };
    return `${origin}/authorize?${new URLSearchParams({ ...query, ...fields })}`;
  };
  /** Opens the consent page, and returns the way to send its form. */
  const ask = async (query?: Fields) => {
    const page = await (await fetch(authorizeUrl(query), { redirect: 'manual' })).text();
    const request = /name="request" value="(\w+)"/.exec(page)![1];
    return async (fields: Fields = {}, headers?: Fields) => {
      const form = { request, answer: 'allow', scope: 'read', proof: ownerToken, ...fields };
      const response = await post('/consent', form, headers);
      const text = await response.text();
      return { status: response.status, text, code: /code&#x3D;(\w+)/.exec(text)?.[1] as string };
    };
  };
  const code = async (form?: Fields, query?: Fields) => (await (await ask(query))(form)).code;
  const redeem = (given: string, fields?: Fields) =>
    asClient('/token', { grant_type: 'authorization_code', code: given, code_verifier: verifier, ...fields });

  return {
    id,
    authorizeUrl,
    ask,
    code,
    redeem,
    grant: async (form?: Fields, query?: Fields) => redeem(await code(form, query)),
    refresh: (token: string, fields?: Fields) =>
      asClient('/token', { grant_type: 'refresh_token', refresh_token: token, ...fields }),
    revoke: (token: string) => asClient('/revoke', { token }),
  };
}

export type HandClient = Awaited<ReturnType<typeof handClient>>;
