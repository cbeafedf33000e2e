import { hasCode, messageOf } from '../src/protocol/errors';
import type { PanelInput, TabKey } from '../src/protocol/uiCommands';
import type { Client } from './client';

/** Runs something that the person asked for, and shows why if it fails. */
export function attempt(client: Client, work: () => Promise<unknown>): void {
  client.store.update({ problem: undefined });
  work().catch((error: unknown) => {
    if (!hasCode(error, 'cancelled', 'tab_gone', 'session_gone')) client.store.update({ problem: messageOf(error) });
  });
}

/** Without a session, the tab opens in the person's own. */
export function openTab(client: Client, { session, url }: { session?: string; url?: string }): void {
  attempt(client, async () => {
    client.store.update({ isOpening: true });
    const target = await client
      .call('panel_open_tab', { session })
      .finally(() => client.store.update({ isOpening: false }));
    client.send({ type: 'watch', target });
    if (url) await client.call('panel_navigate', { ...target, url });
  });
}

/** The view stays on a tab that the person picked, until they ask to follow again. */
export function pickTab(client: Client, target: TabKey): void {
  client.send({ type: 'follow', isFollowing: false });
  client.send({ type: 'watch', target });
}

export function closeTab(client: Client, target: TabKey): void {
  attempt(client, () => client.call('panel_close_tab', target));
}

export function navigate(client: Client, target: TabKey | undefined, url: string, { isRetry = false } = {}): void {
  if (target) attempt(client, () => client.call('panel_navigate', { ...target, url, isRetry }));
  else openTab(client, { url });
}

export function moveInHistory(client: Client, input: PanelInput<'panel_history'>): void {
  attempt(client, () => client.call('panel_history', input));
}

export function answerDialog(client: Client, input: PanelInput<'panel_dialog'>): void {
  attempt(client, () => client.call('panel_dialog', input));
}
