import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { PageDocument } from '../pageDocument';

const NODES_PER_CALL = 500;

/** Lends nodes to a document's isolated world, a batch at a time. One that has gone arrives as undefined. */
export async function withNodes(
  document: PageDocument,
  backendNodeIds: number[],
  use: (nodes: Protocol.Runtime.CallArgument[], batch: number[]) => Promise<void>,
): Promise<void> {
  const { cdp } = document;
  const { contextId: executionContextId } = await document.world();
  for (let start = 0; start < backendNodeIds.length; start += NODES_PER_CALL) {
    const batch = backendNodeIds.slice(start, start + NODES_PER_CALL);
    const objectGroup = randomUUID();
    const resolve = async (backendNodeId: number): Promise<Protocol.Runtime.CallArgument> => {
      const request = { backendNodeId, executionContextId, objectGroup };
      const found = await cdp.send('DOM.resolveNode', request).catch(ignoreCdpError);
      return { objectId: found?.object.objectId };
    };
    try {
      await use(await Promise.all(batch.map(resolve)), batch);
    } finally {
      void cdp.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignoreCdpError);
    }
  }
}
