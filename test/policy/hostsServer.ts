import { randomUUID } from 'node:crypto';
import { localServer } from '../faces/localServer';

/** Each way in which a page can ask for `url` without leaving. */
const SIDE_WAYS: Record<string, (url: string) => string> = {
  image: (url) => `new Image().src = '${url}'`,
  fetch: (url) => `fetch('${url}', { mode: 'no-cors' }).catch(() => {})`,
  beacon: (url) => `navigator.sendBeacon('${url}', 'data')`,
  script: (url) => `document.head.append(Object.assign(document.createElement('script'), { src: '${url}' }))`,
  frame: (url) => `document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}' }))`,
  socket: (url) => `new WebSocket('${url.replace('http', 'ws')}')`,
  worker: (url) =>
    `new Worker(URL.createObjectURL(new Blob(["fetch('${url}', { mode: 'no-cors' }).catch(() => {})"])))`,
};

/** One loopback server under every name that ends in `.localhost`. It notes the names that it was asked by. */
export async function startHostsServer() {
  const reached = new Set<string>();
  const pages = new Map<string, string>();
  const note = (host = '') => void reached.add(host.replace(/\.?:\d+$/, ''));
  const { server, port, close } = await localServer((request, response) => {
    note(request.headers.host);
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://site');
    const location = searchParams.get('to');
    if (location) return void response.writeHead(302, { location }).end();
    const html = pages.get(pathname) ?? `<h1>Welcome to ${request.headers.host}</h1>`;
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><body>${html}`);
  });
  server.on('upgrade', (request, socket) => {
    note(request.headers.host);
    socket.destroy();
  });

  const urlOf = (host: string) => `http://${host}:${port}/`;
  const page = (host: string, html: string) => {
    const name = randomUUID();
    pages.set(`/${name}`, html);
    return urlOf(host) + name;
  };
  const redirect = (host: string, to: string) => `${urlOf(host)}?to=${encodeURIComponent(to)}`;
  /** A page that asks for `WAY.DOMAIN` in every side way, for each of the domains. */
  const busyPage = (host: string, domains: string[]) => {
    const lines = domains.flatMap((domain) =>
      Object.entries(SIDE_WAYS).map(([way, code]) => code(urlOf(`${way}.${domain}`))),
    );
    return page(host, `<script>${lines.join(';\n')}</script>`);
  };
  /** The labels before `domain` in the names that were reached. */
  const reachedUnder = (domain: string) =>
    [...reached].flatMap((host) => (host.endsWith(`.${domain}`) ? host.slice(0, -domain.length - 1) : [])).sort();
  return { reached, reachedUnder, urlOf, page, busyPage, redirect, close };
}

export const ALL_SIDE_WAYS = Object.keys(SIDE_WAYS).sort();
