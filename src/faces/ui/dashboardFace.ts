import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { TillerError } from '../../protocol/errors';
import { DASHBOARD_ACCESS_PATH, DASHBOARD_PATH, DASHBOARD_SOCKET_PATH } from '../../protocol/uiWire';
import type { Backend } from '../backend';
import type { Face, Route, Upgrade } from '../http/face';
import type { Identity, Tokens } from '../http/tokens';
import { uiPage, uiPolicy, type UiAssets } from './uiPage';

const ASSETS: UiAssets = { base: DASHBOARD_PATH, source: "'self'" };
const PAGE = uiPage(ASSETS, `<link rel="icon" href="${DASHBOARD_PATH}/tiller.svg">`);

const FILE_TYPES = {
  'webview.js': 'text/javascript; charset=utf-8',
  'webview.css': 'text/css; charset=utf-8',
  'codicon.ttf': 'font/ttf',
  'tiller.svg': 'image/svg+xml',
};

const HEADERS = {
  'content-security-policy': `${uiPolicy(ASSETS)}; img-src 'self'; connect-src 'self'; frame-ancestors 'none'`,
  'cache-control': 'no-cache',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The panel's UI for any browser. Its files are open to all, and its socket to the owner alone. */
export function dashboardFace(backend: Backend, tokens: Tokens): Face {
  const files = Object.entries(FILE_TYPES).map(([name, type]): Route => ({
    method: 'GET',
    path: `${DASHBOARD_PATH}/${name}`,
    isPublic: true,
    handle: async ({ response }) => send(response, type, await readFile(join(backend.host.assetsDir, 'ui', name))),
  }));
  const page: Route = {
    method: 'GET',
    path: DASHBOARD_PATH,
    isPublic: true,
    handle: ({ response }) => send(response, 'text/html; charset=utf-8', PAGE),
  };
  const access: Route = {
    method: 'GET',
    path: DASHBOARD_ACCESS_PATH,
    isPublic: false,
    handle({ response }, identity) {
      requireOwner(identity);
      response.writeHead(204).end();
    },
  };
  const connect = async (upgrade: Upgrade): Promise<void> => {
    const hex = /\btoken\.([\da-f]+)/.exec(upgrade.request.headers['sec-websocket-protocol'] ?? '')?.[1] ?? '';
    requireOwner(tokens.identify(Buffer.from(hex, 'hex').toString()));
    (await import('./dashboardSocket')).serveDashboardSocket(backend, upgrade);
  };
  return {
    routes: [page, access, ...files],
    upgrades: [{ path: DASHBOARD_SOCKET_PATH, isPublic: true, handle: connect }],
  };
}

function requireOwner(identity: Identity | undefined): void {
  if (identity?.isOwner) return;
  const message = "The dashboard needs the owner's token. Open the address that tiller serve prints.";
  throw new TillerError(identity ? 'forbidden' : 'unauthorized', message);
}

function send(response: ServerResponse, type: string, body: string | Buffer): void {
  response.writeHead(200, { ...HEADERS, 'content-type': type }).end(body);
}
