import * as vscode from 'vscode';
import { describeStop, type StopState } from '../protocol/stop';
import { COMMAND_IDS } from './commandIds';
import type { HostGrants } from './hostGrants';
import { count } from './plainText';
import type { RuntimeState, WindowRuntime } from './windowRuntime';
import type { WindowStop } from './windowStop';

interface Look {
  text: string;
  tooltip: string;
  command: string;
  alarm?: 'warning' | 'error';
}

export function showStatus(runtime: WindowRuntime, grants: HostGrants, stop: WindowStop): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  const update = (): void => {
    const { text, tooltip, command, alarm } = stop.state
      ? stoppedLook(stop.state)
      : lookOf(runtime.state, grants.asking);
    item.text = text;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor = alarm && new vscode.ThemeColor(`statusBarItem.${alarm}Background`);
  };
  for (const event of [runtime.onStateChange, runtime.onSessionsChange, grants.onChange, stop.onChange]) {
    event.on(update);
  }
  item.name = 'Tiller';
  update();
  item.show();
  return item;
}

function stoppedLook(stop: StopState): Look {
  const tooltip = `${describeStop(stop)} Click to resume.`;
  return { text: '$(stop-circle) Tiller: Stopped', tooltip, command: COMMAND_IDS.resume, alarm: 'error' };
}

function lookOf(state: RuntimeState, asking: string[]): Look {
  if (state.phase === 'starting') {
    return { text: '$(loading~spin) Tiller: Starting', tooltip: 'Show the log', command: COMMAND_IDS.showLog };
  }
  if (state.phase === 'failed') {
    const tooltip = `${state.reason} Click to try again.`;
    return { text: '$(error) Tiller: Failed', tooltip, command: COMMAND_IDS.restart, alarm: 'error' };
  }
  if (asking.length > 0) {
    const tooltip = `May Tiller's browser open ${asking.join(', ')}? Click to answer.`;
    return { text: '$(bell-dot) Tiller: Allow?', tooltip, command: 'notifications.showList', alarm: 'warning' };
  }
  if (state.held.current?.approvals.cards.length) {
    const tooltip = "An agent's step waits for your approval. Click to see it.";
    return { text: '$(bell-dot) Tiller: Approve?', tooltip, command: COMMAND_IDS.showBrowser, alarm: 'warning' };
  }
  const sessions = state.held.current?.sessions.all ?? [];
  if (sessions.some(({ tabs, control }) => tabs.some((tab) => control.requestOn(tab) && !control.holdOn(tab)))) {
    const tooltip = 'An agent asks you to take over a tab. Click to see why.';
    return { text: '$(bell-dot) Tiller: Needs You', tooltip, command: COMMAND_IDS.showBrowser, alarm: 'warning' };
  }
  if (state.isStale) {
    const tooltip = 'Click to apply the changed settings. That closes the open browsers.';
    return { text: '$(refresh) Tiller: Restart Needed', tooltip, command: COMMAND_IDS.restart, alarm: 'warning' };
  }
  if (sessions.length === 0) {
    const tooltip = `Ready at ${state.held.origin}. Click to open a page.`;
    return { text: '$(globe) Tiller', tooltip, command: COMMAND_IDS.openBrowser };
  }
  const tabs = count(sessions.flatMap((session) => session.tabs).length, 'tab');
  const tooltip = `${tabs} in ${count(sessions.length, 'session')}. Click to watch.`;
  return { text: `$(globe) Tiller: ${tabs}`, tooltip, command: COMMAND_IDS.showBrowser };
}
