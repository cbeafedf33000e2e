import { toNavigableUrl } from '../policy/urls';
import { resolveInRoots } from '../store/roots';
import type { Services } from './command';

/** Reads an address as a person would type it, and refuses one that policy does not allow. */
export async function admitUrl({ gate }: Services, typed: string): Promise<URL> {
  const url = toNavigableUrl(typed);
  await gate.admitNavigation(url);
  return url;
}

/** The real path of a file inside the roots. */
export function admitPath({ host, options }: Services, given: string, purpose: 'read' | 'write'): Promise<string> {
  return resolveInRoots(given, host.roots(), options.dataDir, purpose);
}
