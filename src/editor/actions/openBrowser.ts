import * as vscode from 'vscode';
import { toNavigableUrl } from '../../policy/urls';
import type { Workbench } from './action';
import { complaintOf } from './complaintOf';

/** It takes no argument: a typed address is allowed without a question, and an agent can run commands too. */
export async function openBrowser({ panel }: Workbench): Promise<void> {
  const url = await vscode.window.showInputBox({
    title: 'Tiller: Open Browser',
    prompt: 'Enter a URL, or nothing to watch the pages that are open.',
    placeHolder: 'localhost:3000',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? complaintOf(() => toNavigableUrl(text)) : undefined),
  });
  if (url === undefined) return;
  panel.show();
  if (url.trim()) panel.open(url);
}
