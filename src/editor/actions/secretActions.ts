import * as vscode from 'vscode';
import { systemKeychain } from '../../secrets/keychain/systemKeychain';
import { parseSecretName, parseSecretOrigin, parseSecretValue, placeholderOf } from '../../secrets/secretInput';
import type { StoredVault } from '../../secrets/storedVault';
import { COMMAND_IDS } from '../commandIds';
import { noneWithoutKeychain, secretStorageVault } from '../editorVault';
import { notify } from '../notify';
import type { Workbench } from './action';
import { complaintOf } from './complaintOf';

interface SecretItem extends vscode.QuickPickItem {
  vault: StoredVault;
}

async function ask(options: vscode.InputBoxOptions, parse: (text: string) => string): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    ...options,
    // The value is usually fetched from a password manager meanwhile.
    ignoreFocusOut: true,
    validateInput: (text) => complaintOf(() => parse(text)),
  });
  return typed === undefined ? undefined : parse(typed);
}

export async function addSecret({ context }: Workbench): Promise<void> {
  const vault = secretStorageVault(context.secrets);
  const titled = (step: number): string => `Tiller: Add Secret (${step}/3)`;
  const naming = 'Name the secret. Agents see the name, and never the value.';
  const name = await ask({ title: titled(1), prompt: naming, placeHolder: 'SHOP_PASSWORD' }, (text) =>
    parseSecretName(text.trim()),
  );
  if (!name) return;
  const binding = `The only origin that ${name} is entered in.`;
  const origin = await ask(
    { title: titled(2), prompt: binding, placeHolder: 'https://shop.example' },
    parseSecretOrigin,
  );
  if (!origin) return;
  const replacing = (await vault.names()).includes(name) ? ' It replaces the one that is stored.' : '';
  const prompt = `The value of ${name}.${replacing}`;
  const value = await ask({ title: titled(3), prompt, password: true }, parseSecretValue);
  if (!value) return;
  await vault.set({ name, origin, value });
  notify('information', `Stored ${name}. An agent can fill ${placeholderOf(name)} at ${origin}.`);
}

export async function listSecrets(workbench: Workbench): Promise<void> {
  const picked = await pickSecret(workbench, 'List Secrets', 'Pick one to copy its placeholder');
  if (!picked) return;
  await vscode.env.clipboard.writeText(placeholderOf(picked.label));
  notify('information', `Copied ${placeholderOf(picked.label)}.`);
}

export async function removeSecret(workbench: Workbench): Promise<void> {
  const picked = await pickSecret(workbench, 'Remove Secret', 'Pick the one to remove');
  if (!picked) return;
  const { label: name, vault } = picked;
  const detail = `Its value is deleted from ${vault.title}. This cannot be undone.`;
  if (!(await vscode.window.showWarningMessage(`Remove the secret ${name}?`, { modal: true, detail }, 'Remove'))) {
    return;
  }
  await vault.remove(name);
  notify('information', `Removed ${name}.`);
}

async function pickSecret({ context }: Workbench, title: string, placeHolder: string): Promise<SecretItem | undefined> {
  const itemsOf = async (vault: StoredVault): Promise<SecretItem[]> =>
    (await vault.list()).map(({ name, origin = 'cannot be read' }) => {
      return { label: name, description: origin, detail: `In ${vault.title}`, vault };
    });
  const own = await itemsOf(secretStorageVault(context.secrets));
  const items = [...own, ...(await itemsOf(systemKeychain()).catch(noneWithoutKeychain))];
  if (items.length > 0) return vscode.window.showQuickPick(items, { title: `Tiller: ${title}`, placeHolder });
  notify('information', 'There are no secrets.', [{ title: 'Add Secret', command: COMMAND_IDS.addSecret }]);
  return undefined;
}
