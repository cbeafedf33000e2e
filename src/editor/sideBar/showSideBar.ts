import * as vscode from 'vscode';
import { count } from '../plainText';
import type { WindowRuntime } from '../windowRuntime';
import { profileRows } from './profileRows';
import { RowsView } from './rowsView';
import { sessionRows } from './sessionRows';

/** The activity bar's views. Their welcome states are in package.json, chosen by `tiller.phase`. */
export function showSideBar(runtime: WindowRuntime): vscode.Disposable {
  const sessions = new RowsView('tiller.sessions', () => sessionRows(runtime));
  const profiles = new RowsView('tiller.profiles', () => profileRows(runtime));
  const update = (): void => {
    const value = runtime.sessions.length;
    // A badge that is set to undefined can stay on show. One of 0 is hidden.
    if (value !== (sessions.view.badge?.value ?? 0)) sessions.view.badge = { value, tooltip: count(value, 'session') };
    sessions.refreshSoon();
    profiles.refreshSoon();
  };
  runtime.onSessionsChange.on(update);
  runtime.onStateChange.on(({ phase }) => {
    void vscode.commands.executeCommand('setContext', 'tiller.phase', phase);
    update();
  });
  return vscode.Disposable.from(sessions, profiles);
}
