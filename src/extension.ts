import * as vscode from 'vscode';
import { showApprovals } from './editor/approvalNotifications';
import { registerCommands } from './editor/commands';
import { showCrawls } from './editor/crawlProgress';
import { createEditorHost } from './editor/editorHost';
import { showHandoffs } from './editor/handoffNotifications';
import { HostGrants } from './editor/hostGrants';
import { LivePanel } from './editor/livePanel';
import { registerMcpServer } from './editor/mcpServer';
import { showRuntimeNotifications } from './editor/runtimeNotifications';
import { showProblems } from './editor/showProblems';
import { showSideBar } from './editor/sideBar/showSideBar';
import { showStatus } from './editor/statusItem';
import { offerTerminalCommand } from './editor/terminalCommand';
import { WindowRuntime } from './editor/windowRuntime';
import { WindowStop } from './editor/windowStop';

let windowRuntime: WindowRuntime | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const channel = vscode.window.createOutputChannel('Tiller', { log: true });
  const grants = new HostGrants(context.workspaceState);
  const host = createEditorHost(context, channel, grants);
  const runtime = new WindowRuntime(host);
  const panel = new LivePanel(context, runtime);
  const stop = new WindowStop(runtime, host.log);
  windowRuntime = runtime;
  // A question can outlast the runtime that put it.
  stop.onChange.on(() => {
    if (stop.state) grants.withdrawAll();
  });
  showRuntimeNotifications(runtime);
  showHandoffs(runtime);
  showCrawls(runtime);
  offerTerminalCommand(context, runtime, host);
  context.subscriptions.push(
    channel,
    panel.restoreAfterReload(),
    showApprovals(runtime),
    showSideBar(runtime),
    showProblems(runtime),
    stop,
    showStatus(runtime, grants, stop),
    registerMcpServer(runtime),
    ...registerCommands({ context, runtime, panel, channel }, grants),
  );
  runtime.begin();
}

export async function deactivate(): Promise<void> {
  await windowRuntime?.close();
}
