import * as vscode from 'vscode';
import { messageOf } from '../protocol/errors';
import type { ElementBrief } from '../protocol/uiElements';
import { notify } from './notify';

const OPEN_CHAT = 'workbench.action.chat.open';
const KEPT_ELEMENTS = 20;

/** Attaches the element as files. In the message itself, a page's `@` or `#` would call on an agent or a tool. */
export async function addToChat(storage: vscode.Uri, brief: ElementBrief): Promise<void> {
  try {
    if (!(await vscode.commands.getCommands()).includes(OPEN_CHAT)) throw new Error('This editor has no chat.');
    await vscode.commands.executeCommand(OPEN_CHAT, { attachFiles: await keep(storage, brief) });
  } catch (error) {
    await vscode.env.clipboard.writeText(brief.text);
    notify('warning', `${messageOf(error)} The element is on the clipboard instead.`);
  }
}

/** Outside the workspace's files, where a picture of a logged-in page could be committed by mistake. */
async function keep(storage: vscode.Uri, { text, picture }: ElementBrief): Promise<vscode.Uri[]> {
  const { fs } = vscode.workspace;
  const all = vscode.Uri.joinPath(storage, 'elements');
  const folder = vscode.Uri.joinPath(all, String(Date.now()));
  const write = async (name: string, content: Buffer): Promise<vscode.Uri> => {
    const file = vscode.Uri.joinPath(folder, name);
    await fs.writeFile(file, content);
    return file;
  };
  await fs.createDirectory(folder);
  const png = picture === undefined ? undefined : await write('element.png', Buffer.from(picture, 'base64'));
  // In a remote window the chat drops an attached picture, so the text says where it is.
  const note = await write('element.txt', Buffer.from(png ? `${text}Its picture: ${png.fsPath}\n` : text));
  const old = (await fs.readDirectory(all))
    .map(([name]) => name)
    .sort()
    .slice(0, -KEPT_ELEMENTS);
  for (const name of old) await fs.delete(vscode.Uri.joinPath(all, name), { recursive: true });
  return png ? [note, png] : [note];
}
