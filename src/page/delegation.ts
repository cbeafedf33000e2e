import { childElementsOf } from './flatTree';
import { readsTarget, selectorsIn } from './handlerText';
import { listensForPointer } from './listeners';

// A container often listens on behalf of its descendants. Which ones shows in its handlers' text, or else in its shape.

type Container = Element | Document | ShadowRoot;

interface Delegate {
  selectors: string[];
  readsTarget: boolean;
}

const LISTS = new Set(['ul', 'ol', 'menu', 'table', 'tbody']);
const MAX_WRAPPERS = 3;

const delegates = new Map<WeakRef<Container>, Delegate>();
const references = new WeakMap<Container, WeakRef<Container>>();
let windowSelectors: string[] = [];
let items = new WeakSet<Element>();
let containers = new WeakSet<Container>();

export function setHandlers(container: Container, sources: readonly string[]): void {
  const reference = references.get(container) ?? new WeakRef(container);
  references.set(container, reference);
  delegates.set(reference, { selectors: sources.flatMap(selectorsIn), readsTarget: readsTarget(sources.join('\n')) });
}

export function setWindowHandlers(sources: readonly string[]): void {
  windowSelectors = sources.flatMap(selectorsIn);
}

/** Works out anew which elements the containers listen for. */
export function refreshDelegation(): void {
  items = new WeakSet(windowSelectors.flatMap((selector) => select(document, selector)));
  containers = new WeakSet();
  for (const [reference, delegate] of delegates) {
    const container = reference.deref();
    if (!container) delegates.delete(reference);
    if (!container?.isConnected || !listensForPointer(container)) continue;
    const selected = delegate.selectors.flatMap((selector) => select(container, selector));
    const found = selected.length > 0 ? selected : likeItemsOf(container, delegate);
    if (found.length > 0) containers.add(container);
    for (const item of found) items.add(item);
  }
}

export function isDelegatedTo(element: Element): boolean {
  return items.has(element);
}

export function delegatesToOthers(element: Element): boolean {
  return containers.has(element);
}

function select(container: Container, selector: string): Element[] {
  const namesEverything = /^(\*|div|span|body|html|\[(id|class)\])$/.test(selector);
  if (namesEverything && !isPartOfPage(container)) return [];
  // The text may be a piece of a selector that the handler puts together.
  return CSS.supports(`selector(:is(${selector}))`) ? [...container.querySelectorAll(`:is(${selector})`)] : [];
}

function isPartOfPage(container: Container): container is Element {
  return container instanceof Element && container !== document.body && container !== document.documentElement;
}

function likeItemsOf(container: Container, delegate: Delegate): Element[] {
  if (!isPartOfPage(container)) return [];
  let list = container instanceof HTMLTableElement ? (container.tBodies[0] ?? container) : container;
  for (let depth = 0; depth < MAX_WRAPPERS && !LISTS.has(list.localName); depth++) {
    const [only, second] = childElementsOf(list);
    if (!only || second) break;
    list = only;
  }
  const children = childElementsOf(list);
  if (
    LISTS.has(list.localName) &&
    (delegate.readsTarget || list === container || container instanceof HTMLTableElement)
  ) {
    return children;
  }
  const kindOf = (child: Element): string => `${child.localName}.${child.classList[0] ?? ''}`;
  const [last] = children.slice(-1);
  const alike = last ? children.filter((child) => kindOf(child) === kindOf(last)) : [];
  // A handler may pass its event on to be read elsewhere. Children of one class are then still likely to be its items.
  const looksLikeList = alike.length === children.length && last?.hasAttribute('class');
  const areItems = delegate.readsTarget || (looksLikeList && getComputedStyle(container).cursor !== 'pointer');
  return areItems && alike.length >= 2 ? alike : [];
}
