import { stat } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { giveFiles } from '../../browser/actions/giveFiles';
import { stageFile } from '../../browser/actions/uploadFiles';
import { stepGuardOf } from '../../browser/approvals/stepGuard';
import type { Target } from '../../browser/target';
import { TillerError } from '../../protocol/errors';
import { webDriverError } from '../../protocol/webdriver';
import { admitPath } from '../admit';
import { parseInput } from '../parseInput';
import type { Request, TabRequest } from './driver';
import { elementOf, objectIdOf } from './inFrame';

const MAX_UNZIPPED_BYTES = 100 * 1024 * 1024;

/** Keys that are sent to a file input name its files. */
export async function chooseFiles(
  request: TabRequest,
  target: Target & { takesSeveral: boolean },
  paths: string[],
): Promise<void> {
  const { call, driver, turn } = request;
  if (paths.length > 1 && !target.takesSeveral) throw webDriverError('invalid argument', 'This input takes one file.');
  const admit = async (path: string): Promise<string> => {
    const file = driver.uploads.has(path) ? path : await admitPath(call, path, 'read');
    if ((await stat(file)).isFile()) return file;
    throw new TillerError('not_found', `${path} is not a file.`);
  };
  const files = await Promise.all(paths.map(admit)).catch((error: unknown) => {
    throw error instanceof TillerError && error.code === 'not_found'
      ? webDriverError('invalid argument', error.message)
      : error;
  });
  await stepGuardOf(turn)?.beforeUpload(target, files);
  const { document } = target;
  await turn.act(async () =>
    giveFiles(driver.session, document.cdp, { objectId: await objectIdOf(document, elementOf(request)) }, files),
  );
}

/** Selenium's clients send a file of their own machine in a zip, and then name the path that they get back. */
export async function uploadFile({ driver, body }: Request): Promise<string> {
  const { file } = parseInput('Upload File', z.object({ file: z.string() }), body);
  const [only, ...others] = entriesOf(Buffer.from(file, 'base64'));
  if (!only || others.length > 0) {
    throw webDriverError('invalid argument', 'The zip must hold one file, of up to 100 MiB.');
  }
  const path = await stageFile(driver.tab, only[0], Buffer.from(only[1]));
  driver.uploads.add(path);
  return path;
}

function entriesOf(zip: Buffer): [string, Uint8Array][] {
  let count = 0;
  try {
    return Object.entries(
      unzipSync(zip, { filter: ({ originalSize }) => ++count <= 2 && originalSize <= MAX_UNZIPPED_BYTES }),
    );
  } catch {
    throw webDriverError('invalid argument', 'The file is not a zip in base64.');
  }
}
