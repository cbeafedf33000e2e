import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { openFrame } from '../../browser/approvals/closedContent';
import { describeException } from '../../browser/consoleLog';
import { JoinedBundle } from '../../browser/joinedBundle';
import { DocumentGone, type PageDocument } from '../../browser/pageDocument';
import { boxesInTab } from '../../browser/target';
import { CdpError, ignoreCdpError } from '../../cdp/cdpSession';
import { hasCode } from '../../protocol/errors';
import type { Point } from '../../protocol/pageApi';
import { NODE_KEY, webDriverError, type DriverReply } from '../../protocol/webdriver';
import type { TabRequest } from './driver';
import { backendNodeIdIn, ELEMENT_KEY, goneError, isNodeReference, referenceTo } from './references';

const objectGroup = 'tiller-webdriver';
const AS_REFERENCES = { serialization: 'deep', maxDepth: 1, additionalParameters: { maxNodeDepth: 0 } } as const;

interface Place {
  objectId: string | undefined;
  /** Undefined is the page's own world. */
  executionContextId?: number;
}

/** The document that the driver is in. When the whole page has changed, that is the top one again. */
export async function currentDocument({ driver, turn }: TabRequest): Promise<PageDocument> {
  if (driver.frame?.document.isGone) driver.frame = undefined;
  const { frame } = driver;
  if (!frame) return turn.tab.documents.main;
  const document = await turn
    .run(() => openFrame(turn, frame))
    .catch((error: unknown) => {
      if (error instanceof DocumentGone || !hasCode(error, 'stale_ref')) throw error;
      return undefined;
    });
  if (document) return document;
  throw webDriverError('no such frame', 'The frame has gone, or is closed to agents. Switch to another.');
}

/** The element that the request's path names. */
export function elementOf({ params }: TabRequest): Record<string, unknown> {
  return { [ELEMENT_KEY]: params.element };
}

/** Calls a function of the WebDriver bundle, whose world the page cannot touch. */
export async function ask<Result = unknown>(request: TabRequest, name: string, ...args: unknown[]): Promise<Result> {
  const document = await currentDocument(request);
  const bundle = new JoinedBundle(request.call.host.assetsDir, 'driver');
  const [objectId, { contextId }] = await request.turn.run(() =>
    Promise.all([bundle.exportsIn(document), document.world()]),
  );
  const declaration = `function (...args) { return this.run('${name}', ...args); }`;
  // The caller knows what that function returns.
  return (await callIn(request, document, { objectId, executionContextId: contextId }, declaration, args)) as Result;
}

/** Runs the body of a function among the page's own globals. */
export async function runScript(request: TabRequest, body: string, args: unknown[], isAsync = false): Promise<unknown> {
  const document = await currentDocument(request);
  const bundle = await readFile(join(request.call.host.assetsDir, 'driverScript.js'), 'utf8');
  const runner = `(() => { ${bundle}; return driverScript.run; })()`;
  // An asynchronous script's own return must not count as its result.
  const script = `${isAsync ? '' : 'async '}function () {\n${body}\n}`;
  // A named parameter would hide the page's global of that name.
  const declaration = `function () { return ${runner}(${script}, ${String(isAsync)}, ...arguments); }`;
  const objectId = await request.turn.run(() => pageObjectOf(document));
  return callIn(request, document, { objectId }, declaration, args);
}

export async function objectIdOf(
  document: PageDocument,
  reference: Record<string, unknown>,
  place?: Place,
): Promise<string> {
  const node = { backendNodeId: backendNodeIdIn(document, reference), executionContextId: place?.executionContextId };
  const resolved = await document.cdp.send('DOM.resolveNode', { ...node, objectGroup }).catch(ignoreCdpError);
  if (resolved?.object.objectId) return resolved.object.objectId;
  throw goneError(reference);
}

/** From the driver's frame to the tab's viewport, where input goes. */
export async function pointInTab(request: TabRequest, point: Point): Promise<Point> {
  const [box] = await boxesInTab(request.turn, await currentDocument(request), [{ ...point, width: 0, height: 0 }]);
  if (box) return { x: box.x, y: box.y };
  throw webDriverError('element not interactable', 'Its frame is hidden.');
}

async function pageObjectOf(document: PageDocument): Promise<string | undefined> {
  const { cdp } = document;
  if (!document.owner) return (await cdp.send('Runtime.evaluate', { expression: 'this', objectGroup })).result.objectId;
  const { objectId } = await document.invoke('documentObject', []);
  const { backendNodeId } = (await cdp.send('DOM.describeNode', { objectId })).node;
  return (await cdp.send('DOM.resolveNode', { backendNodeId, objectGroup })).object.objectId;
}

async function callIn(
  { turn }: TabRequest,
  document: PageDocument,
  place: Place,
  functionDeclaration: string,
  args: unknown[],
): Promise<unknown> {
  const references: Record<string, unknown>[] = [];
  const json = JSON.stringify(args, (_key, value: unknown) =>
    isNodeReference(value) ? { [NODE_KEY]: references.push(value) - 1 } : value,
  );
  const send = async (): Promise<Protocol.Runtime.CallFunctionOnResponse> => {
    const objectIds = await Promise.all(references.map((reference) => objectIdOf(document, reference, place)));
    return document.cdp.send('Runtime.callFunctionOn', {
      objectId: place.objectId,
      functionDeclaration,
      objectGroup,
      serializationOptions: AS_REFERENCES,
      awaitPromise: true,
      userGesture: true,
      arguments: [{ value: json }, ...objectIds.map((objectId) => ({ objectId }))],
    });
  };
  try {
    const { result, exceptionDetails } = await turn.run(send);
    if (exceptionDetails) throw webDriverError('javascript error', describeException(exceptionDetails));
    // Both bundles return their reply as JSON, followed by its live objects.
    const [text, ...live] = result.deepSerializedValue?.value as Protocol.Runtime.DeepSerializedValue[];
    const revive = (_key: string, value: unknown): unknown => {
      const object = typeof value === 'object' && value && NODE_KEY in value && live[Number(value[NODE_KEY])];
      return object ? referenceTo(turn.tab, document, object) : value;
    };
    const reply = JSON.parse(String(text?.value), revive) as DriverReply;
    if ('failure' in reply) throw webDriverError(reply.failure.name, reply.failure.message);
    return reply.value;
  } catch (error) {
    throw error instanceof CdpError ? new DocumentGone(error) : error;
  } finally {
    void document.cdp.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignoreCdpError);
  }
}
