import * as vscode from 'vscode';
import type { Workbench } from './action';

export async function openDashboard({ runtime }: Workbench): Promise<void> {
  const { origin, dashboardUrl } = await runtime.require();
  const outside = await vscode.env.asExternalUri(vscode.Uri.parse(origin));
  // The dashboard answers only at the root of a loopback address, and its token is for no other origin's eyes.
  if (outside.path.length <= 1 && /^(127\.0\.0\.1|localhost|\[::1\]):\d+$/.test(outside.authority)) {
    await vscode.env.openExternal(vscode.Uri.parse(dashboardUrl));
    return;
  }
  const message =
    `This editor cannot open the dashboard, which is at ${origin} on the machine that Tiller runs on. ` +
    "Copy its address, with the owner's token, for a browser there or for a port that you forward.";
  void vscode.window.showInformationMessage(message, 'Copy Address').then(async (isWanted) => {
    if (isWanted) await vscode.env.clipboard.writeText(dashboardUrl);
  });
}
