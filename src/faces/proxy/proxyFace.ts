import { loadAuthority } from '../../store/authority';
import type { Backend } from '../backend';
import type { Exchange, Face, Route } from '../http/face';
import type { Tokens } from '../http/tokens';
import type { ProxyServer } from './proxyServer';

export function proxyFace(backend: Backend, tokens: Tokens): Face {
  const { dataDir, proxyHttps } = backend.options;
  let loading: Promise<ProxyServer> | undefined;
  const server = (): Promise<ProxyServer> =>
    (loading ??= import('./proxyServer').then((loaded) => new loaded.ProxyServer(backend, tokens)));
  const authority: Route = {
    method: 'GET',
    path: '/ca.pem',
    isPublic: true,
    async handle({ response }: Exchange) {
      const { cert } = await loadAuthority(dataDir);
      response.writeHead(200, { 'content-type': 'application/x-pem-file' }).end(cert);
    },
  };
  return {
    routes: proxyHttps ? [authority] : [],
    proxy: {
      request: async (request, response, signal) => (await server()).request(request, response, signal),
      connect: async (request, socket, head) => (await server()).connect(request, socket, head),
    },
  };
}
