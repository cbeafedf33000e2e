// No script can list the page's listeners, so the runtime reports them.

const POINTER_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu'];

/** A framework's root listens for every kind of event, which says nothing of the root itself. */
const CATCH_ALL_EVENTS = ['click', 'keydown', 'drop', 'wheel', 'dragstart'];

const eventTypes = new WeakMap<Node, ReadonlySet<string>>();

export function setEventTypes(node: Node, types: readonly string[]): void {
  const isCatchAll = CATCH_ALL_EVENTS.every((type) => types.includes(type));
  if (types.length === 0 || isCatchAll) eventTypes.delete(node);
  else eventTypes.set(node, new Set(types));
}

export function listensFor(node: Node, ...types: string[]): boolean {
  const known = eventTypes.get(node);
  return known !== undefined && types.some((type) => known.has(type));
}

export function listensForPointer(node: Node): boolean {
  return eventTypes.has(node) && listensFor(node, ...POINTER_EVENTS);
}
