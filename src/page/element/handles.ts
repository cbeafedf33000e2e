import type { Blame, Handle, Named } from '../../protocol/elementApi';
import { lent } from '../joined/lent';
import { tagOf } from '../tagOf';

const elements: WeakRef<Element>[] = [];
const handles = new WeakMap<Element, Handle>();

export function handleOf(element: Element): Handle {
  const handle = handles.get(element) ?? elements.push(new WeakRef(element)) - 1;
  handles.set(element, handle);
  return handle;
}

export function connectedElement(handle: Handle): Element | undefined {
  const element = elements[handle]?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOfHandle(handle: Handle): Element {
  const element = connectedElement(handle);
  if (element) return element;
  throw new lent.Refusal('stale_ref', 'The element has left the page. Look again.');
}

export function named(element: Element): Named {
  return { handle: handleOf(element), tag: tagOf(element) };
}

export function blame(element: Element, properties: string[], pseudo?: string): Blame {
  return { ...named(element), properties, pseudo };
}
