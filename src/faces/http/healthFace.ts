import { createHmac } from 'node:crypto';
import { VERSION } from '../../protocol/version';
import type { Face } from './face';
import { sendJson } from './json';

/** Only the runtime that wrote a record, and whoever can read that record, can work this out. */
export function proofFor(key: string, challenge: string): string {
  return createHmac('sha256', key).update(challenge).digest('hex');
}

/** `/health?challenge=` lets a command make sure of the listener before it sends a token. */
export function healthFace(key: string): Face {
  return {
    routes: [
      {
        method: 'GET',
        path: '/health',
        isPublic: true,
        handle({ url, response }) {
          const challenge = url.searchParams.get('challenge');
          const proof = challenge === null ? undefined : proofFor(key, challenge);
          sendJson(response, 200, { status: 'ok', name: 'tiller', version: VERSION, proof });
        },
      },
    ],
  };
}
