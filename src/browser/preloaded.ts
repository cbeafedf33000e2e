import type { CdpSession } from '../cdp/cdpSession';

/** The variables that each tab's pages start with, in their isolated world. */
const variablesOf = new WeakMap<CdpSession, Set<string>>();

interface Script {
  worldName: string;
  /** The global that it defines. */
  variable: string;
  source: string;
}

/**
 * Leaves a script with a tab's process, which runs it for each new page. That is cheaper than sending it each time,
 * but it delays the start of every page by a millisecond, so it is for a script that nearly every page needs.
 */
export async function preload(cdp: CdpSession, { worldName, variable, source }: Script): Promise<void> {
  await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName, runImmediately: true });
  variablesOf.set(cdp, (variablesOf.get(cdp) ?? new Set<string>()).add(variable));
}

export function isPreloaded(cdp: CdpSession, variable: string): boolean {
  return variablesOf.get(cdp)?.has(variable) ?? false;
}
