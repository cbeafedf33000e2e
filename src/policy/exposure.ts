import { isIP } from 'node:net';

/** For a port that reaches beyond loopback. */
export const MIN_EXPOSED_TOKEN_LENGTH = 16;

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

export function isLoopbackHost(host: string): boolean {
  const bare = withoutBrackets(host).toLowerCase();
  return bare === 'localhost' || bare === '::1' || (isIP(bare) === 4 && bare.startsWith('127.'));
}
