import * as vscode from 'vscode';
import { CONSENT_CODE_MINUTES } from '../../faces/oauth/ownerProof';
import { notify, OPEN_SETTINGS } from '../notify';
import type { Workbench } from './action';

/** Stands in for the owner's token, which a person in the editor never sees, on the OAuth consent page. */
export async function copyConsentCode({ runtime }: Workbench): Promise<void> {
  const { oauth } = await (await runtime.require()).start();
  if (!oauth) {
    notify('information', 'OAuth is off. Turn on the setting tiller.oauth first.', [OPEN_SETTINGS]);
    return;
  }
  const code = oauth.proof.newCode();
  await vscode.env.clipboard.writeText(code);
  const use = `It allows one client to use ${oauth.resource.audience}, if you enter it on the consent page`;
  // A notification without a button is cut to one line.
  const message = `The consent code ${code} is on the clipboard. ${use} within ${CONSENT_CODE_MINUTES} minutes.`;
  void vscode.window.showInformationMessage(message, 'Done');
}
