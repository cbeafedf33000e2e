import * as vscode from 'vscode';
import * as z from 'zod';
import type { Tab } from '../../browser/tab';
import { refreshTitle } from '../../browser/live/refreshTitle';
import type { TabKey } from '../../protocol/uiCommands';
import { COMMAND_IDS } from '../commandIds';
import { sessionFacts, sessionName, tabAddress, tabName } from '../labels';
import { count, withoutIcons } from '../plainText';
import type { Workbench } from './action';

const sessionRow = z.object({ session: z.string() });
const tabRow = sessionRow.extend({ tab: z.string() });

export interface Choice<Value> extends vscode.QuickPickItem {
  value: Value;
}

/** Asks only if there is more than one. */
export async function pickOne<Value>(title: string, choices: Choice<Value>[]): Promise<Value | undefined> {
  if (choices.length <= 1) return choices[0]?.value;
  const options = { title: `Tiller: ${title}`, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(choices, options))?.value;
}

/** The session of the row, else the only one, else the one that the person picks. */
export async function pickSession({ runtime }: Workbench, row: unknown, title: string): Promise<string | undefined> {
  const given = sessionOfRow(row);
  if (given) return given.session;
  if (runtime.sessions.length === 0) void offerToOpen('No session is open.');
  const choices = runtime.sessions.map((session) => ({
    label: withoutIcons(sessionName(session)),
    description: `${sessionFacts(session)} · ${count(session.tabs.length, 'tab')}`,
    detail: withoutIcons(session.tabs.map(tabName).join(', ')),
    value: session.id,
  }));
  return pickOne(title, choices);
}

/** The tab of the row, else the one in the live view if that is the active editor, else as `pickAnyTab`. */
export async function pickTab(workbench: Workbench, row: unknown, title: string): Promise<TabKey | undefined> {
  return tabOfRow(row) ?? workbench.panel.activeTab ?? pickAnyTab(workbench, title);
}

export function sessionOfRow(row: unknown): { session: string } | undefined {
  return sessionRow.safeParse(row).data;
}

export function tabOfRow(row: unknown): TabKey | undefined {
  return tabRow.safeParse(row).data;
}

export async function pickAnyTab({ runtime }: Workbench, title: string): Promise<TabKey | undefined> {
  const tabs = runtime.sessions.flatMap((session) => session.tabs);
  if (tabs.length === 0) void offerToOpen('No page is open.');
  return pickAmong(tabs, title);
}

export async function pickAmong(tabs: Tab[], title: string): Promise<TabKey | undefined> {
  await Promise.all(tabs.map(refreshTitle));
  const choices = tabs.map((tab) => ({
    label: withoutIcons(tabName(tab)),
    description: withoutIcons(`${sessionName(tab.session)} · ${sessionFacts(tab.session)}`),
    detail: withoutIcons(tabAddress(tab)),
    value: { session: tab.session.id, tab: tab.id },
  }));
  return pickOne(title, choices);
}

async function offerToOpen(message: string): Promise<void> {
  const isWanted = await vscode.window.showInformationMessage(message, 'Open Browser');
  if (isWanted) await vscode.commands.executeCommand(COMMAND_IDS.openBrowser);
}
