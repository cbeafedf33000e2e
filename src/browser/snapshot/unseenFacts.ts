import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';

const RELEVANT_EVENTS = new Set([
  ...['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu'],
  ...['dragstart', 'dragover', 'drop', 'keydown', 'keypress', 'wheel'],
]);
const DELEGATED_EVENTS = /click|mouse|pointer/;
const CLOSED_ROOT_MARKUP = '<template shadowrootmode="closed"';
const NODES_PER_CALL = 500;
const MAX_DELEGATES_PER_CALL = 100;
const MAX_HANDLER_SOURCE = 5000;

interface NodeListeners {
  types: Set<string>;
  /** Changes when any listener does. */
  signature: string;
}

/**
 * Tells one document's page script the two things that no script can find out: which nodes have listeners, and
 * where the closed shadow roots are. Only what has changed since the last time crosses over.
 */
export class UnseenFacts {
  readonly #document: PageDocument;
  #documentId: string | undefined;
  #listeners = new Map<number, NodeListeners>();
  /** Closed roots in the markup that a search did not find, such as mere mentions in a script. */
  #unfoundRoots = 0;
  #lastGroup = 0;

  constructor(document: PageDocument) {
    this.#document = document;
  }

  async update(): Promise<void> {
    const objectId = (this.#documentId ??= (await this.#document.invoke('documentObject', [])).objectId);
    if (!objectId) return;
    // If the document goes meanwhile, the read that follows says so.
    await Promise.all([this.#updateListeners(objectId), this.#updateClosedRoots(objectId)]).catch(ignoreCdpError);
  }

  async #updateListeners(objectId: string): Promise<void> {
    const { listeners } = await this.#document.cdp.send('DOMDebugger.getEventListeners', {
      objectId,
      depth: -1,
      pierce: true,
    });
    const before = this.#listeners;
    const now = groupByNode(listeners);
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (node) => before.get(node)?.signature !== now.get(node)?.signature,
    );
    await this.#withNodes(changed, async (nodes, batch) => {
      const types = batch.map((node) => [...(now.get(node)?.types ?? [])]);
      const reply = await this.#document.invoke('noteListeners', [{ value: types }, ...nodes]);
      // The page script answers with indexes into `nodes`.
      const indexes = JSON.parse(String(reply.value)) as number[];
      await this.#sendHandlers(indexes.slice(0, MAX_DELEGATES_PER_CALL).flatMap((index) => nodes[index] ?? []));
    });
    this.#listeners = now;
  }

  async #sendHandlers(nodes: Protocol.Runtime.CallArgument[]): Promise<void> {
    if (nodes.length === 0) return;
    const sourcesOf = async ({ objectId = '' }: Protocol.Runtime.CallArgument): Promise<string[]> => {
      // Without `pierce`, only the isolated world's own listeners are listed. Depth 1 is the node alone.
      const { listeners } = await this.#document.cdp.send('DOMDebugger.getEventListeners', {
        objectId,
        depth: 1,
        pierce: true,
      });
      const sources = listeners
        .filter(({ type }) => DELEGATED_EVENTS.test(type))
        .map(({ handler }) => handler?.description ?? '');
      return [...new Set(sources)].map((source) => source.slice(0, MAX_HANDLER_SOURCE));
    };
    await this.#document.invoke('noteHandlers', [{ value: await Promise.all(nodes.map(sourcesOf)) }, ...nodes]);
  }

  /** Serialising the document is many times cheaper than a DOM snapshot, so it decides whether one is needed. */
  async #updateClosedRoots(objectId: string): Promise<void> {
    const document = this.#document;
    const { outerHTML } = await document.cdp.send('DOM.getOuterHTML', { objectId, includeShadowDOM: true });
    const inMarkup = outerHTML.split(CLOSED_ROOT_MARKUP).length - 1;
    if (inMarkup === 0 || inMarkup === (await document.call('countClosedRoots')) + this.#unfoundRoots) return;
    const snapshot = await document.cdp.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
    await this.#withNodes(firstChildrenInClosedTrees(snapshot, document.frameId), async (nodes) => {
      await document.invoke('noteClosedRoots', nodes);
    });
    this.#unfoundRoots = inMarkup - (await document.call('countClosedRoots'));
  }

  /** Lends nodes to the isolated world, a batch at a time. One that has gone arrives as undefined. */
  async #withNodes(
    backendNodeIds: number[],
    use: (nodes: Protocol.Runtime.CallArgument[], batch: number[]) => Promise<void>,
  ): Promise<void> {
    const { cdp } = this.#document;
    const { contextId: executionContextId } = await this.#document.world();
    for (let start = 0; start < backendNodeIds.length; start += NODES_PER_CALL) {
      const batch = backendNodeIds.slice(start, start + NODES_PER_CALL);
      const objectGroup = `tiller-${executionContextId}-${++this.#lastGroup}`;
      const resolve = async (backendNodeId: number): Promise<Protocol.Runtime.CallArgument> => {
        const found = await cdp
          .send('DOM.resolveNode', { backendNodeId, executionContextId, objectGroup })
          .catch(ignoreCdpError);
        return { objectId: found?.object.objectId };
      };
      try {
        await use(await Promise.all(batch.map(resolve)), batch);
      } finally {
        void cdp.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignoreCdpError);
      }
    }
  }
}

function groupByNode(listeners: Protocol.DOMDebugger.EventListener[]): Map<number, NodeListeners> {
  const byNode = new Map<number, NodeListeners>();
  for (const { type, backendNodeId, scriptId, lineNumber, columnNumber } of listeners) {
    if (!backendNodeId || !RELEVANT_EVENTS.has(type)) continue;
    const node = byNode.get(backendNodeId) ?? { types: new Set(), signature: '' };
    node.types.add(type);
    node.signature += `${type}@${scriptId}:${lineNumber}:${columnNumber} `;
    byNode.set(backendNodeId, node);
  }
  return byNode;
}

/** A DOM snapshot lists no shadow roots, only their content. Every root's first child is among these nodes. */
function firstChildrenInClosedTrees(
  { documents, strings }: Protocol.DOMSnapshot.CaptureSnapshotResponse,
  frameId: string,
): number[] {
  const nodes = documents.find((document) => strings[document.frameId] === frameId)?.nodes;
  const { shadowRootType, pseudoType, parentIndex = [], backendNodeId = [] } = nodes ?? {};
  const pseudoElements = new Set(pseudoType?.index);
  const firstChildOf = new Map<number | undefined, number | undefined>();
  for (const [position, node] of shadowRootType?.index.entries() ?? []) {
    const isClosed = strings[shadowRootType?.value[position] ?? -1] === 'closed';
    const parent = parentIndex[node];
    if (isClosed && !pseudoElements.has(node) && !firstChildOf.has(parent)) {
      firstChildOf.set(parent, backendNodeId[node]);
    }
  }
  return [...firstChildOf.values()].filter((id) => id !== undefined);
}
