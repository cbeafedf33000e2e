import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { CdpSession } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { Session } from '../session';

const MAX_SENT_MIB = 25;

/** It runs on the input, in the page. */
const SET_FILES = `function (files) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  this.files = transfer.files;
  for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}`;

export type FileInput = { objectId: string } | { backendNodeId: number };

/** Gives a file input these files. A browser that cannot read this machine's is sent their bytes. */
export async function giveFiles(
  session: Session,
  cdp: CdpSession,
  input: FileInput,
  files: string[],
): Promise<unknown> {
  if (session.browser.capabilities.has('uploads')) return cdp.send('DOM.setFileInputFiles', { files, ...input });
  const sizes = await Promise.all(files.map(async (file) => (await stat(file)).size));
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_SENT_MIB * 1024 ** 2) {
    throw new TillerError('too_large', `This browser takes ${MAX_SENT_MIB} MiB in one upload. Use a launched one.`);
  }
  const { default: mime } = await import('mime');
  const contentOf = async (file: string): Promise<object> => {
    return { name: basename(file), type: mime.getType(file) ?? '', base64: await readFile(file, 'base64') };
  };
  const value = await Promise.all(files.map(contentOf));
  const { objectId } = 'objectId' in input ? input : (await cdp.send('DOM.resolveNode', input)).object;
  return cdp.send('Runtime.callFunctionOn', { objectId, functionDeclaration: SET_FILES, arguments: [{ value }] });
}
