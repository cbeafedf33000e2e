import { defaultPort } from '../policy/urls';

/** A URL leaves out the port that is usual for its scheme. */
export function portOf(address: string | URL): number {
  const { port, protocol } = new URL(address);
  return port ? Number(port) : defaultPort(protocol);
}
