import * as z from 'zod';
import { DocumentGone } from '../../browser/pageDocument';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';
import { ask, currentDocument, elementOf, objectIdOf } from './inFrame';
import { backendNodeIdIn, nodeReference, SHADOW_KEY } from './references';

const POLL_MS = 50;
const STRATEGIES = ['css selector', 'link text', 'partial link text', 'tag name', 'xpath'] as const;
const locatorSchema = z.object({ using: z.enum(STRATEGIES), value: z.string() });

/** Tries again for as long as the implicit wait, until the attempt has a result. */
export async function implicitly<Result>(
  { call, driver, turn }: TabRequest,
  attempt: (isLast: boolean) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const deadline = Date.now() + driver.timeouts.implicit;
  for (;;) {
    const isLast = Date.now() >= deadline;
    const result = await attempt(isLast);
    if (result !== undefined || isLast) return result;
    call.renewTime();
    await turn.pause(POLL_MS);
  }
}

export async function findElements(request: TabRequest): Promise<unknown[]> {
  const { using, value } = parseInput('Find Element', locatorSchema, request.body);
  const { element, shadow } = request.params;
  const roots = element ? [elementOf(request)] : shadow ? [{ [SHADOW_KEY]: shadow }] : [];
  const look = (): Promise<unknown[]> => ask(request, 'find', using, value, ...roots);
  const found = await implicitly(request, async () => {
    const elements = await look().catch((error: unknown) => {
      // The page went on to another as it was searched.
      if (error instanceof DocumentGone) return look();
      throw error;
    });
    return elements.length > 0 ? elements : undefined;
  });
  return found ?? [];
}

export async function findElement(request: TabRequest): Promise<unknown> {
  const [first] = await findElements(request);
  if (first) return first;
  throw webDriverError('no such element', `Unable to locate element: ${JSON.stringify(request.body)}`);
}

export async function activeElement(request: TabRequest): Promise<unknown> {
  const element = await ask(request, 'activeElement');
  if (element) return element;
  throw webDriverError('no such element', 'Nothing has the focus.');
}

/** The browser is asked, since no script finds a closed one. */
export async function shadowRoot(request: TabRequest): Promise<object> {
  await ask(request, 'tagName', elementOf(request));
  const document = await currentDocument(request);
  const backendNodeId = backendNodeIdIn(document, elementOf(request));
  const { node } = await request.turn.run(() => document.cdp.send('DOM.describeNode', { backendNodeId }));
  const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType !== 'user-agent');
  if (root) return nodeReference(document, root.backendNodeId, SHADOW_KEY);
  throw webDriverError('no such shadow root', 'The element has none.');
}

export async function computed(request: TabRequest, fact: 'role' | 'name'): Promise<unknown> {
  await ask(request, 'tagName', elementOf(request));
  const document = await currentDocument(request);
  const { nodes } = await request.turn.run(async () => {
    const objectId = await objectIdOf(document, elementOf(request));
    return document.cdp.send('Accessibility.getPartialAXTree', { objectId, fetchRelatives: false });
  });
  return nodes[0]?.[fact]?.value ?? '';
}
