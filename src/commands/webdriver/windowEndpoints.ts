import * as z from 'zod';
import { openFrame } from '../../browser/approvals/closedContent';
import { awaitHandBack } from '../../browser/control/untilControl';
import type { Size } from '../../browser/emulation/settings';
import { wholeIdOf } from '../../browser/wholeTabIds';
import { toTillerError } from '../../protocol/errors';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { Request, TabRequest } from './driver';
import { ask, currentDocument } from './inFrame';
import { isNodeReference } from './references';
import { deleteSession } from './sessionEndpoints';
import { untilArrived } from './waiting';

export const WHOLE_SCREEN: Size = { width: 1920, height: 1080 };
const side = z.number().min(1).max(9999).nullish();

export function windowHandle({ driver: { tab } }: Request): string {
  if (tab.signal.aborted) throw toTillerError(tab.signal.reason);
  return wholeIdOf(tab);
}

export function windowHandles({ driver }: Request): string[] {
  return driver.session.tabs.map(wholeIdOf);
}

export function switchToWindow({ driver, body }: Request): void {
  const { handle } = parseInput('Switch To Window', z.object({ handle: z.string() }), body);
  const tab = driver.session.tabs.find((each) => wholeIdOf(each) === handle);
  if (!tab) throw webDriverError('no such window', 'No window has that handle. Windows cannot be found by name.');
  Object.assign(driver, { tab, frame: undefined });
}

export async function newWindow(request: Request): Promise<object> {
  windowHandle(request);
  return { handle: wholeIdOf(await request.driver.session.openTab()), type: 'tab' };
}

export async function closeWindow(request: Request): Promise<string[]> {
  const { call, driver } = request;
  const { session, tab } = driver;
  windowHandle(request);
  await awaitHandBack(session, call.signal, tab);
  session.browser.shared?.lease(tab.targetId, call.caller);
  await tab.close();
  if (session.tabs.length === 0) await deleteSession(request);
  return windowHandles(request);
}

/** A window is as large as its viewport, and has no place on a screen. */
export async function windowRect({ turn }: TabRequest): Promise<object> {
  const size = turn.tab.emulation.viewport ?? (await turn.call(turn.tab.documents.main, 'viewport'));
  return { x: 0, y: 0, ...size };
}

export function setWindowRect(request: TabRequest): Promise<object> {
  const { width, height } = parseInput('Set Window Rect', z.object({ width: side, height: side }), request.body);
  return width && height
    ? resize(request, { width: Math.floor(width), height: Math.floor(height) })
    : windowRect(request);
}

export async function resize(request: TabRequest, viewport: Size): Promise<object> {
  const { emulation } = request.turn.tab;
  await request.turn.run(() => emulation.change({ ...emulation.settings, viewport }));
  return windowRect(request);
}

export async function switchToFrame(request: TabRequest): Promise<void> {
  const { driver, turn, body } = request;
  if (body.id === null) {
    driver.frame = undefined;
    return;
  }
  if (!isNodeReference(body.id) && !z.int().min(0).max(65_535).safeParse(body.id).success) {
    throw webDriverError('invalid argument', 'A frame is named by its number or its element, and the top by null.');
  }
  const frame = { document: await currentDocument(request), id: await ask<number>(request, 'frameId', body.id) };
  const inner = await turn.run(() => openFrame(turn, frame));
  if (!inner) throw webDriverError('no such frame', 'It has no document for you.');
  driver.frame = { ...frame, frameId: inner.frameId };
  await untilArrived(request);
}

export function switchToParentFrame({ driver }: TabRequest): void {
  const parent = driver.frame?.document;
  driver.frame = parent?.owner && { ...parent.owner, frameId: parent.frameId };
}
