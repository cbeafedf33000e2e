import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { ERROR_STATUS, TillerError } from '../../protocol/errors';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;

const JSON_HEADERS = {
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

export function tooLarge(what: string, limit = MAX_BODY_BYTES): TillerError {
  return new TillerError('too_large', `${what} is over the limit of ${limit} bytes. Send less at a time.`);
}

/** The request's JSON, or undefined for an empty body. */
export async function readJson(request: IncomingMessage, limit = MAX_BODY_BYTES): Promise<unknown> {
  const text = new TextDecoder().decode(await readBody(request, limit));
  if (text.trim() === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    const place = (await import('./placeOfFault')).placeOfFault(text);
    throw new TillerError('invalid_input', `The request body is not valid JSON${place}. Check its quotes and commas.`);
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  response.writeHead(status, { ...JSON_HEADERS, 'content-length': Buffer.byteLength(text) }).end(text);
}

export function sendError(response: ServerResponse, { code, message }: TillerError): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  if (code === 'unauthorized' && !response.hasHeader('www-authenticate')) {
    response.setHeader('www-authenticate', 'Bearer');
  }
  sendJson(response, ERROR_STATUS[code], { error: { code, message } });
}

/** The same as `sendError`, for a socket that the HTTP server has let go of. */
export function refuseSocket(
  socket: Duplex,
  { code, message }: TillerError,
  status: number = ERROR_STATUS[code],
  extra: Record<string, string> = {},
): void {
  const body = JSON.stringify({ error: { code, message } });
  const headers = { ...JSON_HEADERS, ...extra, 'content-length': Buffer.byteLength(body), connection: 'close' };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, ...lines].join('\r\n');
  socket.end(`${head}\r\n\r\n${body}`, () => socket.destroy());
}

/** What follows an oversized body is read and dropped, since a client that is cut off would never see the refusal. */
export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > limit) throw tooLarge('The request body', limit);
    const chunks: Buffer[] = [];
    let size = 0;
    const giveUp = (): void => reject(new TillerError('cancelled', 'The client left before it had sent its request.'));
    if (request.destroyed) giveUp();
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else reject(tooLarge('The request body', limit));
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', giveUp);
  });
}
