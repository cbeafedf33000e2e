import type { Protocol } from 'devtools-protocol';
import type { PageDocument } from '../../browser/pageDocument';
import type { Holder } from '../../protocol/frameworkApi';
import { formatPosition, type SourcePlace } from '../../protocol/sourcePlace';
import type { LiveFacts } from './frameworkFacts';
import { Functions } from './functions';
import type { Inspection } from './inspection';

type Listener = Protocol.DOMDebugger.EventListener;

/** What a person does to an element, and an ancestor may act on. */
const DELEGATED =
  /^((dbl|aux)?click|contextmenu|(mouse|pointer)(down|up|over)|touch(start|end)|key(down|up|press)|(before)?input|change|submit|focus(in|out)|dragstart|drop|paste)$/;
const JQUERY_DISPATCHER = /\.event\.(dispatch|handle)\.apply\(/;
const EMPTY_FUNCTION = /^function\s*[\w$]*\(\)\s*\{\s*\}$/;
/** React's root listens for every event there is, with two or three functions. */
const MIN_ROOT_EVENTS = 10;
const MAX_HANDLERS = 60;

export interface Handler {
  events: string[];
  /** The ancestor that listens. Undefined for the element's own handler. */
  on: string | undefined;
  keeper: string | undefined;
  place: SourcePlace;
}

interface Candidate {
  event: string;
  on: string | undefined;
  keeper?: string | undefined;
  objectId: string | undefined;
  /** The code of an attribute. */
  code?: string | undefined;
}

/** The functions that events on an element reach, its own first. Those that a library has put on ancestors are left out. */
export async function findHandlers(
  inspection: Inspection,
  document: PageDocument,
  facts: LiveFacts,
): Promise<Handler[]> {
  const functions = new Functions(inspection, document);
  const candidatesOf = async (holder: Holder, index: number): Promise<Candidate[]> => {
    const objectId = facts.objects[holder.node];
    const on = index === 0 ? undefined : holder.label;
    const request = objectId === undefined || holder.isBeyondPortal ? undefined : { objectId };
    const listeners = request
      ? (await inspection.send(document, 'DOMDebugger.getEventListeners', request)).listeners
      : [];
    const matters = (event: string): boolean => index === 0 || DELEGATED.test(event);
    const kept = holder.handlers.map(({ event, keeper, handler }) => ({
      event,
      keeper,
      objectId: facts.objects[handler],
    }));
    const direct = await Promise.all(
      withoutReactRoot(holder, listeners)
        .filter(({ type }) => matters(type))
        .map(async (listener) => ((await isPlumbing(functions, holder, listener)) ? [] : [directOf(holder, listener)])),
    );
    return [...direct.flat(), ...kept].filter(({ event }) => matters(event)).map((candidate) => ({ ...candidate, on }));
  };
  const candidates = (await Promise.all(facts.holders.map(candidatesOf))).flat().slice(0, MAX_HANDLERS);
  const places = await Promise.all(candidates.map(async ({ objectId }) => objectId && functions.placeOf(objectId)));

  const handlers = new Map<string, Handler>();
  for (const [index, { event, on, keeper, code }] of candidates.entries()) {
    const place = places[index];
    const isKeptToo = candidates.some((other) => other.keeper && !keeper && other.on === on && other.event === event);
    if (!place || (place.isLibrary && (on !== undefined || isKeptToo))) continue;
    const key = [on, keeper, formatPosition(place)].join();
    const handler = handlers.get(key) ?? { events: [], on, keeper, place: code ? { ...place, code } : place };
    handlers.set(key, { ...handler, events: [...new Set([...handler.events, event])] });
  }
  return [...handlers.values()];
}

function directOf({ attributes }: Holder, { type, handler }: Listener): Omit<Candidate, 'on'> {
  const isAttribute = Object.hasOwn(attributes, type) && handler?.description?.startsWith(`function on${type}(`);
  return {
    event: type,
    objectId: handler?.objectId,
    code: isAttribute ? `on${type}="${attributes[type] ?? ''}"` : undefined,
  };
}

function withoutReactRoot({ isReactRoot }: Holder, listeners: Listener[]): Listener[] {
  if (!isReactRoot) return listeners;
  const placeKey = ({ scriptId, lineNumber, columnNumber }: Listener): string =>
    `${scriptId}:${lineNumber}:${columnNumber}`;
  const counts = new Map<string, number>();
  for (const listener of listeners) counts.set(placeKey(listener), (counts.get(placeKey(listener)) ?? 0) + 1);
  return listeners.filter((listener) => (counts.get(placeKey(listener)) ?? 0) < MIN_ROOT_EVENTS);
}

/** A framework's own listener, which only passes the event on. It is known by its shape, so in a build without maps too. */
async function isPlumbing(
  functions: Functions,
  holder: Holder,
  { handler, originalHandler }: Listener,
): Promise<boolean> {
  const source = handler?.description ?? '';
  if (holder.hasJQueryTable && JQUERY_DISPATCHER.test(source)) return true;
  if (holder.isReacts && EMPTY_FUNCTION.test(source)) return true;
  if (!originalHandler?.objectId) return false;
  const { result, internalProperties = [] } = await functions.propertiesOf(originalHandler.objectId);
  const isVueInvoker = ['attached', 'value'].every((name) => result.some((property) => property.name === name));
  // React binds an event's name, its flags and a container.
  const bound = internalProperties.find(({ name }) => name === '[[BoundArgs]]')?.value?.description;
  return isVueInvoker || ((holder.isReacts || holder.isReactRoot) && bound === 'Array(3)');
}
