import { stat } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { giveFiles } from '../../browser/actions/giveFiles';
import { clickEvents, LEFT_CLICK, pressAt } from '../../browser/actions/mouse';
import type { Step } from '../../browser/actions/step';
import { stageFile } from '../../browser/actions/uploadFiles';
import { guardStep, stepGuardOf } from '../../browser/approvals/stepGuard';
import { announceAim } from '../../browser/live/aims';
import type { Target } from '../../browser/target';
import { ignoreDialogOpen } from '../../browser/turn';
import { hasCode, TillerError } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { webDriverError } from '../../protocol/webdriver';
import { admitPath } from '../admit';
import { parseInput } from '../parseInput';
import { aimAt } from './aimAt';
import type { Request, TabRequest } from './driver';
import { implicitly } from './elementEndpoints';
import { ask, currentDocument, elementOf, objectIdOf } from './inFrame';
import { typeKeys } from './keys';
import { withAftermath } from './waiting';

const MAX_UNZIPPED_BYTES = 100 * 1024 * 1024;

interface Facts {
  id: number;
  isFile: boolean;
  isColour: boolean;
  takesSeveral: boolean;
  /** The label, if it is an option. `id` is then its list's. */
  option?: string | null;
}

async function begin(request: TabRequest, actionOf: (facts: Facts) => Step['action']): Promise<Facts & Target> {
  const facts = await ask<Facts>(request, 'facts', elementOf(request));
  const target = { ...facts, document: await currentDocument(request) };
  guardStep(request.turn, actionOf(facts));
  stepGuardOf(request.turn)?.found(target);
  announceAim(request.turn.tab, target);
  return target;
}

/** An element that is not there to be used yet gets the implicit wait. */
function whenInteractable<Result>(request: TabRequest, name: string): Promise<Result | undefined> {
  return implicitly(request, (isLast) =>
    ask<Result>(request, name, elementOf(request)).catch((error: unknown) => {
      if (isLast || !hasCode(error, 'not_visible')) throw error;
      return undefined;
    }),
  );
}

export async function elementClick(request: TabRequest): Promise<void> {
  const { turn } = request;
  const target = await begin(request, ({ option }) => (typeof option === 'string' ? 'select' : 'click'));
  if (typeof target.option === 'string') {
    await stepGuardOf(turn)?.beforeChoice(target, target.option);
    return withAftermath(request, () => ask(request, 'chooseOption', elementOf(request)));
  }
  const own = (await whenInteractable<Point>(request, 'clickPoint')) ?? { x: 0, y: 0 };
  const point = await aimAt(request, elementOf(request), own);
  const events = clickEvents(LEFT_CLICK);
  // Outside the wait for a page, since an approval may take long.
  await pressAt(turn, point, events).catch((error: unknown) => {
    if (!turn.tab.signal.aborted || turn.inputsSent === 0) throw error;
  });
  return withAftermath(request, () => Promise.resolve());
}

export async function elementClear(request: TabRequest): Promise<void> {
  await begin(request, () => 'fill');
  await whenInteractable(request, 'clear').catch(ignoreDialogOpen);
}

export async function elementSendKeys(request: TabRequest): Promise<void> {
  const { text } = parseInput('Element Send Keys', z.object({ text: z.string() }), request.body);
  const target = await begin(request, ({ isFile }) => (isFile ? 'upload' : 'type'));
  if (target.isFile) return upload(request, target, text.split('\n'));
  await whenInteractable(request, 'focusForKeys');
  if (target.isColour) return withAftermath(request, () => ask(request, 'pickColour', elementOf(request), text));
  return withAftermath(request, () => typeKeys(request.turn, text));
}

async function upload(request: TabRequest, target: Facts & Target, paths: string[]): Promise<void> {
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
