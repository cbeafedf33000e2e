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

/** Whether other machines can reach the port, directly or through a tunnel. */
export function isExposed({ host, publicUrl }: { host: string; publicUrl?: string | undefined }): boolean {
  return !isLoopbackHost(host) || (publicUrl !== undefined && !isLoopbackHost(new URL(publicUrl).hostname));
}
