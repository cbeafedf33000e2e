import * as vscode from 'vscode';
import type { Tab } from '../browser/tab';
import type { AgentMessage } from '../protocol/uiControl';
import type { LivePanel } from './livePanel';
import type { WindowRuntime } from './windowRuntime';

const TAKE_OVER = 'Take Over';
const DECLINE = 'Decline';
const SHOW = 'Show Tab';

/** Shows each request and message of an agent's once, with the way to its tab. */
export function showHandoffs(runtime: WindowRuntime, panel: LivePanel): void {
  const shown = new WeakSet<AgentMessage>();
  const isNew = (message: AgentMessage): boolean => !shown.has(message) && Boolean(shown.add(message));
  runtime.onSessionsChange.on(() => {
    for (const tab of runtime.sessions.flatMap(({ tabs }) => tabs)) {
      const request = tab.session.control.requestOn(tab);
      const note = tab.session.control.noteOn(tab);
      if (request && isNew(request)) void ask(tab, request);
      if (note && isNew(note)) void tell(tab, note);
    }
  });
}
