import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import type { CdpSession } from '../../cdp/cdpSession';

// React and Svelte listen once, on the app's root, and keep each element's handlers in a property that only the page's
// world can see.

/** React gives an element with `onClick` a listener of its own, so that one is not needed here. */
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
const REACT_ROOT_EVENTS = ['gotpointercapture', 'encrypted'];
const SVELTE_EVENTS = [
  'click',
  'dblclick',
  'mousedown',
  'mouseup',
  'pointerdown',
  'pointerup',
  'contextmenu',
  'mouseover',
];

type Listener = Protocol.DOMDebugger.EventListener;

interface Handler {
  type: string;
  backendNodeId: number;
}

const foundSchema = z.array(
  z.object({
    value: z.tuple([z.object({ value: z.string() }), z.object({ value: z.object({ backendNodeId: z.number() }) })]),
  }),
);

/** A document's listeners, with the handlers that a framework holds for its elements. */
export async function withFrameworkHandlers(
  cdp: CdpSession,
  { documentId, documentNode }: { documentId: string; documentNode: number },
  listeners: Listener[],
): Promise<(Listener | Handler)[]> {
  const hasReact = REACT_ROOT_EVENTS.every((event) => listeners.some(({ type }) => type === event));
  const rootListeners = likeSveltesRoot(listeners, documentNode);
  const [react, svelte] = await Promise.all([
    hasReact ? collect(cdp, documentId, readProps.toString(), Object.entries(EVENT_OF_PROP)) : [],
    rootListeners.size > 0 ? collect(cdp, documentId, readSvelteEvents.toString(), SVELTE_EVENTS) : [],
  ]);
  // Once it is known whom the root listens for, it must not be taken to listen for all its children.
  const own = svelte.length > 0 ? listeners.filter((listener) => !rootListeners.has(listener)) : listeners;
  return [...own, ...react, ...svelte];
}

/** Svelte puts one function on both the document and the app's root. */
function likeSveltesRoot(listeners: Listener[], documentNode: number): Set<Listener> {
  const placeOf = ({ type, scriptId, lineNumber, columnNumber }: Listener): string =>
    [type, scriptId, lineNumber, columnNumber].join();
  const isOnDocument = ({ backendNodeId }: Listener): boolean => backendNodeId === documentNode;
  const delegated = listeners.filter(({ type }) => SVELTE_EVENTS.includes(type));
  const onDocument = new Set(delegated.filter(isOnDocument).map(placeOf));
  if (onDocument.size === 0) return new Set();
  return new Set(delegated.filter((listener) => !isOnDocument(listener) && onDocument.has(placeOf(listener))));
}

async function collect(cdp: CdpSession, documentId: string, reader: string, events: unknown): Promise<Handler[]> {
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: documentId,
    functionDeclaration: reader,
    arguments: [{ value: events }],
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

/** Runs in the page, on its document. Earlier releases of Svelte 5 have a property for each event. */
function readSvelteEvents(
  this: { querySelectorAll(selector: string): Record<string | symbol, Record<string, unknown> | undefined>[] },
  events: string[],
): unknown[] {
  const found = [];
  for (const element of this.querySelectorAll('body *:not(form)')) {
    const key = Object.getOwnPropertySymbols(element).find(({ description }) => description === 'events');
    const handlers = key && element[key];
    const types = events.filter((type) => (handlers ? handlers[type] : Object.hasOwn(element, `__${type}`)));
    if (types.length > 0) found.push([types.join(' '), element]);
  }
  return found;
}
