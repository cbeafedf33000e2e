import * as vscode from 'vscode';
import { trustedFolders } from '../trustedFolders';
import { notify } from '../notify';
import { installLauncher } from '../installLauncher';
import type { Workbench } from './action';
import { agentSetUps, type AgentSetUp } from './agentSetUps';
import { pickOne } from './pickTarget';

const BUILT_IN = 'GitHub Copilot';
const COPY_AGAIN = 'Copy Again';
const UNJOINABLE =
  'This window has no trusted folder, so until it has, the agent gets a browser that is not shown here.';

export async function connectAgent({ context, runtime }: Workbench): Promise<void> {
  const launcher = await installLauncher(context, (await runtime.requireOptions()).dataDir);
  const [folder] = trustedFolders();
  const setUps = agentSetUps({ launcher, folder, platform: process.platform });
  const picked = await pickOne<AgentSetUp | typeof BUILT_IN>('Connect an Agent', [
    ...setUps.map((value) => ({ label: value.agent, description: value.summary, value })),
    { label: BUILT_IN, description: 'Already connected', value: BUILT_IN },
  ]);
  if (picked === BUILT_IN) {
    notify('information', 'In agent mode, use the MCP server "Tiller".');
  } else if (picked) {
    await present(picked, folder !== undefined);
  }
}

async function present({ agent, language, text, advice }: AgentSetUp, isJoinable: boolean): Promise<void> {
  // VS Code knows TOML only through an extension.
  const isKnown = (await vscode.languages.getLanguages()).includes(language);
  const content = `${text}\n`;
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content, language: isKnown ? language : 'ini' }),
  );
  await vscode.env.clipboard.writeText(text);
  const message = `${agent}: the set-up is on the clipboard. ${advice}`;
  // A notification without a button is cut to one line, which would hide the advice.
  const answer = isJoinable
    ? vscode.window.showInformationMessage(message, COPY_AGAIN)
    : vscode.window.showWarningMessage(`${message} ${UNJOINABLE}`, COPY_AGAIN);
  void answer.then(async (isWanted) => {
    if (isWanted) await vscode.env.clipboard.writeText(text);
  });
}
