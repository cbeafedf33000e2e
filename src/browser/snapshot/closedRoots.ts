import type { Protocol } from 'devtools-protocol';
import type { PageDocument } from '../pageDocument';
import { withNodes } from './lendNodes';

const CLOSED_ROOT_MARKUP = '<template shadowrootmode="closed"';

/** Hands one document's closed shadow roots to its page script, which could not reach them by itself. */
export class ClosedRoots {
  readonly #document: PageDocument;
  /** Closed roots in the markup that a search did not find, such as mere mentions in a script. */
  #unfound = 0;
  #nodeCount: number | undefined;

  constructor(document: PageDocument) {
    this.#document = document;
  }

  /** Attaching a root is no change to the tree, but it adds to the nodes that the process counts. */
  async mayBeNew(): Promise<boolean> {
    const document = this.#document;
    const [{ nodes }, hasChanged] = await Promise.all([
      document.cdp.send('Memory.getDOMCounters'),
      document.call('takeTreeChange'),
    ]);
    const hasOtherNodes = nodes !== this.#nodeCount;
    this.#nodeCount = nodes;
    return hasChanged || hasOtherNodes;
  }

  /**
   * Returns whether it had any to hand over. Serialising the document is many times cheaper than a DOM snapshot, so
   * that decides whether one is needed.
   */
  async update(documentId: string): Promise<boolean> {
    const document = this.#document;
    const { outerHTML } = await document.cdp.send('DOM.getOuterHTML', { objectId: documentId, includeShadowDOM: true });
    const inMarkup = outerHTML.split(CLOSED_ROOT_MARKUP).length - 1;
    if (inMarkup === 0 || inMarkup === (await document.call('countClosedRoots')) + this.#unfound) return false;
    const snapshot = await document.cdp.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
    await withNodes(document, firstChildrenInClosedTrees(snapshot, document.frameId), async (nodes) => {
      await document.invoke('noteClosedRoots', nodes);
    });
    this.#unfound = inMarkup - (await document.call('countClosedRoots'));
    return true;
  }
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
