import type { FrameworkFacts, Holder } from '../../protocol/frameworkApi';
import { tagOf } from '../tagOf';
import {
  calledInline,
  handlersKeptOn,
  inlineCodeOf,
  jQueryTablesOf,
  reactHandlers,
  reactPropsOf,
} from './keptHandlers';
import { at, chain, isObject, ownLike } from './loose';
import { fiberOf, renderingsOf } from './renderings';

// This bundle runs in the page's own world, where frameworks keep their notes on elements. It changes nothing there.

const MAX_PATH = 1000;

// The caller declares this variable. An export would go through built-ins, which the page may have replaced.
declare const frameworks: { describe: (element: Element) => unknown[] };

/** A form's field named `parentNode` hides the real one. */
function outwardsFrom(node: object): unknown {
  if (node instanceof ShadowRoot) return node.host;
  if (node instanceof Document) return node.defaultView;
  if (!(node instanceof Node)) return undefined;
  const slot = node instanceof Element ? Reflect.get(Element.prototype, 'assignedSlot', node) : null;
  return slot ?? Reflect.get(Node.prototype, 'parentNode', node);
}

function labelOf(node: object): string {
  if (node instanceof Element) return `<${tagOf(node)}>`;
  if (node instanceof ShadowRoot) return `the shadow root of <${tagOf(node.host)}>`;
  return node instanceof Document ? 'document' : 'window';
}

/** The facts as JSON, then the live objects that they refer to by index. */
frameworks.describe = (element) => {
  const objects: unknown[] = [undefined];
  const keep = (object: unknown): number => objects.push(object) - 1;
  const path = chain(element, outwardsFrom, MAX_PATH);
  const fibers = chain(fiberOf(element), (fiber) => at(fiber, 'return'), MAX_PATH);
  const beyondPortal = fibers
    .map((fiber) => at(fiber, 'stateNode'))
    .filter((node): node is Element => node instanceof Element && !path.includes(node));

  const holders = [...path, ...beyondPortal].map((node): Holder => {
    const isBeyondPortal = !path.includes(node);
    const kept = isBeyondPortal ? reactHandlers(node) : [...handlersKeptOn(node, element), ...calledInline(node)];
    return {
      node: keep(node),
      label: labelOf(node),
      isBeyondPortal,
      isReacts: isObject(reactPropsOf(node)),
      hasJQueryTable: jQueryTablesOf(node).length > 0,
      isReactRoot: ownLike(node, /^_reactListening|^__reactContainer\$/) !== undefined,
      handlers: kept
        .filter(({ handler }) => typeof handler === 'function')
        .map(({ event, keeper, handler }) => ({ event, keeper, handler: keep(handler) })),
      attributes: inlineCodeOf(node),
    };
  });
  objects[0] = JSON.stringify({ holders, ...renderingsOf(path) } satisfies FrameworkFacts);
  return objects;
};
