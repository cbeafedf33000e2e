import type { Point } from '../protocol/pageApi';
import { isClobbered, realChildrenOf, realParentOf } from './clobbering';

// The tree as it is drawn: shadow roots in place of their hosts' children, and slots filled.

/** No script can reach a closed root from its host, so the runtime hands them over. */
const closedRoots = new WeakMap<Element, ShadowRoot>();
let closedRootList: WeakRef<ShadowRoot>[] = [];

export function rememberClosedRootsAround(node: Node): void {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (root.mode !== 'closed' || closedRoots.has(root.host)) continue;
    closedRoots.set(root.host, root);
    closedRootList.push(new WeakRef(root));
  }
}

export function countClosedRoots(): number {
  closedRootList = closedRootList.filter((root) => root.deref());
  return closedRootList.filter((root) => root.deref()?.isConnected).length;
}

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned.flatMap(inPlaceOf);
  }
  const children: Node[] = [];
  const parent = shadowRootOf(element) ?? element;
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (isClobbered(child)) return realChildrenOf(parent).flatMap(inPlaceOf);
    children.push(child);
  }
  return children;
}

function inPlaceOf(node: Node): Node[] {
  if (!(node instanceof Element) || !isClobbered(node)) return [node];
  const { display, opacity } = getComputedStyle(node);
  return display === 'none' || opacity === '0' ? [] : realChildrenOf(node).flatMap(inPlaceOf);
}

export function childElementsOf(element: Element): Element[] {
  return childrenOf(element).filter((child) => child instanceof Element);
}

export function parentOf(element: Element): Element | undefined {
  let parent = realParentOf(element);
  while (parent && isClobbered(parent)) parent = realParentOf(parent);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? [];
  return element.assignedSlot ?? [...slots].find((slot) => slot.assignedElements().includes(element)) ?? parent;
}

/** The element itself, then its ancestors. */
export function* lineageOf(element: Element): Generator<Element> {
  for (let current: Element | undefined = element; current; current = parentOf(current)) yield current;
}

export function closestWhere(element: Element, matches: (candidate: Element) => boolean): Element | undefined {
  for (const candidate of lineageOf(element)) {
    if (matches(candidate)) return candidate;
  }
  return undefined;
}

export function isWithin(element: Element, ancestor: Element): boolean {
  return closestWhere(element, (candidate) => candidate === ancestor) !== undefined;
}

function innermost(pick: (root: DocumentOrShadowRoot) => Element | null): Element | undefined {
  let found = pick(document);
  while (found) {
    if (isClobbered(found)) return document.body;
    const root = shadowRootOf(found);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) return found;
    found = inner;
  }
  return undefined;
}

export function elementAt({ x, y }: Point): Element | undefined {
  return innermost((root) => root.elementFromPoint(x, y));
}

export function focusedElement(): Element | undefined {
  return innermost((root) => root.activeElement);
}
