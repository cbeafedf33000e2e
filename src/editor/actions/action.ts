import type * as vscode from 'vscode';
import type { LivePanel } from '../livePanel';
import type { WindowRuntime } from '../windowRuntime';

/** The parts of a window that its commands work with. */
export interface Workbench {
  context: vscode.ExtensionContext;
  runtime: WindowRuntime;
  panel: LivePanel;
  channel: vscode.LogOutputChannel;
}

/** What one command does. `row` is the side bar's row that it was run on, if any. What it throws is shown. */
export type Action = (workbench: Workbench, row: unknown) => Promise<void>;
