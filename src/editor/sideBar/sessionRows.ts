import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { PERSON } from '../../protocol/caller';
import type { TabKey } from '../../protocol/uiCommands';
import { COMMAND_IDS } from '../commandIds';
import { sessionFacts, sessionName, tabAddress, tabName } from '../labels';
import type { WindowRuntime } from '../windowRuntime';
import type { Row } from './rowsView';

export async function sessionRows(runtime: WindowRuntime): Promise<Row[]> {
  if (runtime.sessions.length === 0) return [];
  const { refreshTitle } = await import('../runtimeBundle');
  // Not awaited: a title that has changed announces itself.
  for (const tab of runtime.sessions.flatMap(({ tabs }) => tabs)) void refreshTitle(tab);
  return runtime.sessions.map(sessionRow);
}

function sessionRow(session: Session): Row & Pick<TabKey, 'session'> {
  const { id, creator, profile, browser, createdAt, tabs } = session;
  const storage = browser.whereabouts ?? (profile ? `Profile ${profile}` : 'Throw-away profile');
  return {
    id,
    session: id,
    label: sessionName(session),
    description: sessionFacts(session),
    tooltip: `Session ${id}\n${browser.product}\n${storage}\nOpened at ${createdAt.toLocaleTimeString()}`,
    icon: creator.id === PERSON.id ? 'account' : 'hubot',
    kind: 'session',
    children: tabs.map(tabRow),
  };
}

function tabRow(tab: Tab): Row & TabKey {
  const state = controlState(tab);
  const address = tab.url === 'about:blank' ? undefined : tabAddress(tab).replace(/^https?:\/\//, '');
  return {
    id: `${tab.session.id}/${tab.id}`,
    session: tab.session.id,
    tab: tab.id,
    label: tabName(tab),
    description: [state?.words, address].filter(Boolean).join(' · '),
    tooltip: `${tabName(tab)}\n${tabAddress(tab)}`,
    icon: state?.icon ?? iconOf(tab),
    kind: kindOf(tab),
    command: COMMAND_IDS.showTab,
  };
}

function kindOf(tab: Tab): string {
  const { control, creator } = tab.session;
  if (control.holdOn(tab)) return 'tabHeld';
  return creator.id === PERSON.id ? 'tabOwn' : 'tabOfAgent';
}

function controlState(tab: Tab): { words: string; icon: string } | undefined {
  const { control } = tab.session;
  if (control.holdOn(tab)) return { words: 'taken over', icon: 'account' };
  return control.requestOn(tab) && { words: 'needs you', icon: 'bell-dot' };
}

function iconOf({ dialog, load }: Tab): string {
  if (dialog) return 'question';
  if (load.isErrorPage) return 'warning';
  return load.hasReached('load') ? 'globe' : 'loading~spin';
}
