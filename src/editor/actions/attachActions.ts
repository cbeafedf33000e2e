import * as vscode from 'vscode';
import { notify } from '../notify';
import type { Workbench } from './action';
import { asPerson } from './asPerson';

export async function attach({ runtime }: Workbench): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Attach to My Browser',
    prompt: 'Agents will have your logins. Give auto, a port, an address, or the path of a DevToolsActivePort file.',
    value: (await runtime.requireOptions()).attach ?? 'auto',
    ignoreFocusOut: true,
  });
  const address = typed?.trim();
  if (!address) return;
  await asPerson(runtime, 'Attaching. Your browser may ask you to allow it', 'panel_attach', { address });
  const news = 'Attached. New sessions work in background tabs of your browser, until you run Detach from My Browser.';
  notify('information', news);
}

export async function detach({ runtime }: Workbench): Promise<void> {
  await asPerson(runtime, 'Detaching', 'panel_detach', {});
  notify('information', 'Detached. Your browser and your tabs are as they were.');
}
