import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** A loopback server whose pages a test writes as it goes. `otherOrigin` is the same server as another site. */
export async function startSite() {
  const handlers = new Map<string, Handler>();
  const hits: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://site');
    hits.push(pathname);
    const handler = handlers.get(pathname);
    if (handler) handler(request, response);
    else response.writeHead(404).end('Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;

  /** Serves a path, and returns its URL. */
  const route = (path: string, handler: Handler) => {
    handlers.set(path, handler);
    return origin + path;
  };
  /** Serves markup at a new path, and returns its URL. */
  const page = (html: string, headers: Record<string, string> = {}) =>
    route(`/page${handlers.size + 1}`, (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(`<!doctype html>${html}`);
    });
  const otherOrigin = `http://localhost:${port}`;
  const crossSite = (url: string) => url.replace(origin, otherOrigin);
  const close = () => void server.close().closeAllConnections();
  return { origin, otherOrigin, hits, route, page, crossSite, close };
}
