import { TillerError } from '../../protocol/errors';
import type { Backend } from '../backend';
import type { Face } from '../http/face';

/** Serves the runtime's counts to whoever scrapes them. They cover every token's calls, so they need `admin`. */
export function metricsFace(backend: Backend): Face {
  const starting = backend.options.metrics
    ? import('./metricsBundle').then(({ startMetrics }) => startMetrics(backend))
    : undefined;
  return {
    routes: [
      {
        method: 'GET',
        path: '/metrics',
        isPublic: false,
        async handle({ response }, identity) {
          if (!starting) throw new TillerError('not_found', 'Metrics are off. Turn them on with the metrics option.');
          backend.access.refresh();
          backend.access.require(identity, 'admin');
          const read = await starting;
          const text = await read();
          response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text);
        },
      },
    ],
  };
}
