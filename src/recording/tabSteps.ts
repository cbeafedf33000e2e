import type { HistoryAction } from '../browser/navigate';
import type { Tab } from '../browser/tab';
import { toTillerError } from '../protocol/errors';
import { recordOf } from './sessionRecord';

export async function recordNavigation(
  tab: Tab,
  where: URL | HistoryAction,
  go: () => Promise<void>,
  by?: 'person',
): Promise<void> {
  const record = recordOf(tab.session);
  const entry = record.begin(
    tab,
    where instanceof URL ? { action: 'navigate', value: where.href, by } : { action: where, by },
  );
  try {
    await go();
    record.end(tab, entry);
  } catch (error) {
    record.end(tab, entry, toTillerError(error).code, true);
    throw error;
  }
}

export function recordOpening(tab: Tab, by?: 'person'): void {
  const record = recordOf(tab.session);
  record.end(tab, record.begin(tab, { action: 'open', by }));
}

/** It resolves once the tab has answered what the record still had to ask it. */
export async function recordClosing(tab: Tab, by?: 'person'): Promise<void> {
  const record = recordOf(tab.session);
  record.end(tab, record.begin(tab, { action: 'close', by }));
  await record.questions.answered();
}
