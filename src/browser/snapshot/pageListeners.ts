import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';
import { withFrameworkHandlers } from './frameworkListeners';
import { handlerSources } from './handlerSources';
import { withNodes } from './lendNodes';

type Listener = Protocol.DOMDebugger.EventListener;
/** A framework's handler has no place in a script that the browser knows of. */
type AnyListener = Pick<Listener, 'type'> & Partial<Listener>;

const RELEVANT_EVENTS = new Set([
  ...['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu'],
  ...['dragstart', 'dragover', 'drop', 'keydown', 'keypress', 'keyup', 'wheel'],
  ...['mouseenter', 'mouseover', 'pointerenter'],
]);
const MAX_DELEGATES_PER_CALL = 100;

interface NodeListeners {
  types: Set<string>;
  /** Changes when any listener does. */
  signature: string;
}

/** The page's own objects for a document and its window. */
interface Roots {
  documentId: string;
  documentNode: number;
  windowId: string;
}

/**
 * Tells one document's page script which nodes have listeners. Only what has changed since last time crosses over.
 * Listeners are asked for on the page's own objects alone: on an isolated world's, Chromium 156 mixes up the two
 * worlds' objects, and may crash.
 */
export class PageListeners {
  readonly #document: PageDocument;
  #roots: Promise<Roots> | undefined;
  #byNode = new Map<number, NodeListeners>();
  #windowSignature = '';

  constructor(document: PageDocument) {
    this.#document = document;
  }

  async update(isolatedDocumentId: string): Promise<void> {
    const roots = await this.rootsOf(isolatedDocumentId);
    await Promise.all([this.#updateNodes(roots), this.#updateWindow(roots)]);
  }

  rootsOf(isolatedDocumentId: string): Promise<Roots> {
    return (this.#roots ??= this.#findRoots(isolatedDocumentId));
  }

  async #findRoots(objectId: string): Promise<Roots> {
    const { backendNodeId } = (await this.#document.cdp.send('DOM.describeNode', { objectId })).node;
    const documentId = await this.#pageObjectOf(backendNodeId);
    return { documentId, documentNode: backendNodeId, windowId: await this.#windowOf(documentId) };
  }

  async #updateNodes(roots: Roots): Promise<void> {
    const document = this.#document;
    const before = this.#byNode;
    const listeners = await this.#listenersOf(roots.documentId, -1);
    const now = groupByNode(await withFrameworkHandlers(document.cdp, roots, listeners));
    const hasChanged = (node: number): boolean => before.get(node)?.signature !== now.get(node)?.signature;
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(hasChanged);
    await withNodes(document, changed, async (nodes, batch) => {
      const types = batch.map((node) => [...(now.get(node)?.types ?? [])]);
      const reply = await document.invoke('noteListeners', [{ value: types }, ...nodes]);
      // The page script answers with indexes into `nodes`.
      const indexes = (JSON.parse(String(reply.value)) as number[]).slice(0, MAX_DELEGATES_PER_CALL);
      if (indexes.length === 0) return;
      const sourcesAt = (index: number): Promise<string[]> =>
        this.#sourcesOn((group) => this.#pageObjectOf(batch[index] ?? 0, group));
      const sources = await Promise.all(indexes.map(sourcesAt));
      await document.invoke('noteHandlers', [{ value: sources }, ...indexes.map((index) => nodes[index] ?? {})]);
    });
    this.#byNode = now;
  }

  async #updateWindow({ windowId }: Roots): Promise<void> {
    const signature = (await this.#listenersOf(windowId, 1)).filter(isRelevant).map(signatureOf).join();
    if (signature === this.#windowSignature) return;
    const sources = await this.#sourcesOn((group) => this.#windowOf(windowId, group));
    await this.#document.invoke('noteWindowHandlers', [{ value: sources }]);
    this.#windowSignature = signature;
  }

  /** The browser gives the handlers themselves only for an object that is in a group. */
  async #sourcesOn(objectIn: (group: string) => Promise<string>): Promise<string[]> {
    const { cdp } = this.#document;
    const objectGroup = randomUUID();
    try {
      return await handlerSources(cdp, await this.#listenersOf(await objectIn(objectGroup), 1));
    } finally {
      void cdp.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignoreCdpError);
    }
  }

  async #pageObjectOf(backendNodeId: number, objectGroup?: string): Promise<string> {
    return (await this.#document.cdp.send('DOM.resolveNode', { backendNodeId, objectGroup })).object.objectId ?? '';
  }

  async #windowOf(objectId: string, objectGroup?: string): Promise<string> {
    const call = { objectId, objectGroup, functionDeclaration: 'function () { return window; }' };
    return (await this.#document.cdp.send('Runtime.callFunctionOn', call)).result.objectId ?? '';
  }

  /** `pierce` reaches into shadow roots. Depth 1 is the node alone. */
  async #listenersOf(objectId: string, depth: number): Promise<Listener[]> {
    const request = { objectId, depth, pierce: true };
    return (await this.#document.cdp.send('DOMDebugger.getEventListeners', request)).listeners;
  }
}

function isRelevant({ type }: AnyListener): boolean {
  return RELEVANT_EVENTS.has(type);
}

function signatureOf({ type, scriptId = '', lineNumber = 0, columnNumber = 0 }: AnyListener): string {
  return `${type}@${scriptId}:${lineNumber}:${columnNumber} `;
}

function groupByNode(listeners: AnyListener[]): Map<number, NodeListeners> {
  const byNode = new Map<number, NodeListeners>();
  for (const listener of listeners.filter(isRelevant)) {
    if (!listener.backendNodeId) continue;
    const node = byNode.get(listener.backendNodeId) ?? { types: new Set(), signature: '' };
    node.types.add(listener.type);
    node.signature += signatureOf(listener);
    byNode.set(listener.backendNodeId, node);
  }
  return byNode;
}
