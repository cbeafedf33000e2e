import type { HistoryAction } from '../navigate';
import { lastPageRequest } from '../pageRequest';
import type { Turn } from '../turn';
import { hostOf } from './siteAccess';

/** Keeps an agent from opening a closed site, and from sending a form again unasked. */
export async function guardNavigation({ guard, tab }: Turn, where: URL | HistoryAction): Promise<void> {
  if (where instanceof URL) guard?.access.requireOpen(hostOf(where.href));
  if (!guard || where !== 'reload') return;
  guard.requireOpenTab();
  if (lastPageRequest(tab)?.method !== 'POST') return;
  const step = 'Reload the page, which sends its form again';
  await guard.allow({ hosts: [tab.sites.top], consequence: 'send', step, values: [] });
}
