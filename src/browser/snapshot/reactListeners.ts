import * as z from 'zod';
import type { CdpSession } from '../../cdp/cdpSession';

// React listens once, on its root, and keeps each element's handlers in a property that only the page's world can see.
// It gives an element with `onClick` a listener of its own, so that one is not needed here.

const EVENT_OF_PROP = {
  onDoubleClick: 'dblclick',
  onMouseDown: 'mousedown',
  onMouseUp: 'mouseup',
  onPointerDown: 'pointerdown',
  onPointerUp: 'pointerup',
  onContextMenu: 'contextmenu',
  onMouseEnter: 'mouseenter',
  onMouseOver: 'mouseover',
  onPointerEnter: 'pointerenter',
  onDrop: 'drop',
};

/** Only React listens for both of these on one node. */
export const REACT_ROOT_EVENTS = ['gotpointercapture', 'encrypted'];

const foundSchema = z.array(
  z.object({
    value: z.tuple([z.object({ value: z.string() }), z.object({ value: z.object({ backendNodeId: z.number() }) })]),
  }),
);

/** The handlers that React holds for the elements of a document. */
export async function reactListeners(
  cdp: CdpSession,
  documentId: string,
): Promise<{ type: string; backendNodeId: number }[]> {
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: documentId,
    functionDeclaration: readProps.toString(),
    arguments: [{ value: Object.entries(EVENT_OF_PROP) }],
    serializationOptions: { serialization: 'deep', additionalParameters: { maxNodeDepth: 0 } },
    silent: true,
  });
  if (result.objectId) await cdp.send('Runtime.releaseObject', { objectId: result.objectId });
  // The page can replace what this relies on, and then nothing is learned.
  const found = foundSchema.safeParse(result.deepSerializedValue?.value).data ?? [];
  return found.flatMap(({ value: [types, node] }) =>
    types.value.split(' ').map((type) => ({ type, backendNodeId: node.value.backendNodeId })),
  );
}

type WithProps = Record<string, Record<string, unknown> | undefined>;

/** Runs in the page, on its document. */
function readProps(this: { querySelectorAll(selector: string): WithProps[] }, events: [string, string][]): unknown[] {
  const found = [];
  let key: string | undefined;
  for (const element of this.querySelectorAll('body *:not(form, a[href], button, input)')) {
    key ??= Object.keys(element).find((name) => name.startsWith('__reactProps$'));
    const props = key === undefined ? undefined : element[key];
    const types = props ? events.filter(([prop]) => props[prop]).map(([, type]) => type) : [];
    if (types.length > 0) found.push([types.join(' '), element]);
  }
  return found;
}
