import * as vscode from 'vscode';
import type { Tab } from '../browser/tab';
import type { TabKey } from '../protocol/uiCommands';
import type { AgentMessage } from '../protocol/uiControl';
import { COMMAND_IDS } from './commandIds';
import { notify } from './notify';
import { withoutLinks } from './plainText';
import type { WindowRuntime } from './windowRuntime';

const TAKE_OVER = 'Take Over';
const SHOW_TAB = 'Show Tab';
const DECLINE = 'Decline';

/** Shows each request and message of an agent's once, with the way to its tab. */
export function showHandoffs(runtime: WindowRuntime): void {
  const shown = new WeakSet<AgentMessage>();
  const showOnce = (tab: Tab, message: AgentMessage | undefined, show: typeof ask): void => {
    if (!message || shown.has(message)) return;
    shown.add(message);
    void show(tab, message);
  };
  runtime.onSessionsChange.on(() => {
    for (const tab of runtime.sessions.flatMap(({ tabs }) => tabs)) {
      const { control } = tab.session;
      showOnce(tab, control.requestOn(tab), ask);
      showOnce(tab, control.noteOn(tab), tell);
    }
  });
}

async function ask(tab: Tab, request: AgentMessage): Promise<void> {
  const message = withoutLinks(`${request.agent} needs you in the browser: ${request.text}`);
  const pressed = await vscode.window.showWarningMessage(message, TAKE_OVER, SHOW_TAB, DECLINE);
  if (!pressed) return;
  // An extension cannot withdraw a notification, so it may be answered long after its request has ended.
  const { control } = tab.session;
  const isOpen = !tab.signal.aborted && control.requestOn(tab) === request;
  if (pressed === DECLINE) {
    if (isOpen) control.closeRequest(tab, 'declined');
  } else if (pressed === TAKE_OVER && isOpen) {
    await vscode.commands.executeCommand(COMMAND_IDS.takeOver, keyOf(tab));
  } else {
    await showTab(tab);
  }
}

async function tell(tab: Tab, { agent, text }: AgentMessage): Promise<void> {
  if (await vscode.window.showInformationMessage(withoutLinks(`${agent} says: ${text}`), SHOW_TAB)) await showTab(tab);
}

async function showTab(tab: Tab): Promise<void> {
  if (tab.signal.aborted) notify('information', 'That tab has closed.');
  else await vscode.commands.executeCommand(COMMAND_IDS.showTab, keyOf(tab));
}

function keyOf({ session, id }: Tab): TabKey {
  return { session: session.id, tab: id };
}
