import { at, entriesOf, isObject, ownLike, textAt } from './loose';

// Frameworks give the browser a listener of their own, and keep the developer's function on the node.

export interface Kept {
  event: string;
  keeper: string;
  handler: unknown;
}

const REACT_EVENTS: Record<string, string | undefined> = { doubleclick: 'dblclick' };

export function reactPropsOf(node: object): unknown {
  return ownLike(node, /^__react(Props|EventHandlers)\$/);
}

export function reactHandlers(node: object): Kept[] {
  return entriesOf(reactPropsOf(node)).flatMap(([prop, handler]) => {
    if (prop === 'action' || prop === 'formAction') return [{ event: 'submit', keeper: 'React', handler }];
    const event = /^on([A-Z]\w*?)(Capture)?$/.exec(prop)?.[1]?.toLowerCase();
    return event ? [{ event: REACT_EVENTS[event] ?? event, keeper: 'React', handler }] : [];
  });
}

function vueHandlers(node: object): Kept[] {
  return entriesOf(ownLike(node, /^_vei$/)).flatMap(([prop, invoker]) => {
    const event = prop.replace(/^on:?|(Once|Passive|Capture)+$/g, '').toLowerCase();
    return [at(invoker, 'value')].flat().map((handler) => ({ event, keeper: 'Vue', handler }));
  });
}

/** Svelte 5 began with a property for each event, such as `__click`, and went on to one table under a symbol. */
function svelteHandlers(node: object): Kept[] {
  const table = Object.getOwnPropertySymbols(node).find(({ description }) => description === 'events');
  const apart = entriesOf(node).flatMap(([key, value]): [string, unknown][] =>
    /^__[a-z]+$/.test(key) && `on${key.slice(2)}` in node ? [[key.slice(2), value]] : [],
  );
  return [...entriesOf(table && at(node, table)), ...apart].map(([event, kept]) => {
    return { event, keeper: 'Svelte', handler: [kept].flat()[0] };
  });
}

/** Preact's table has a minified name, and keys such as `clickfalse`. */
function preactHandlers(node: object): Kept[] {
  const tables = entriesOf(node).filter(([key]) => /^(l|__\w|_listeners)$/.test(key));
  return tables.flatMap(([, table]) =>
    entriesOf(table).flatMap(([key, handler]) => {
      const event = /^(\w+)(true|false)$/.exec(key)?.[1]?.toLowerCase();
      return event ? [{ event, keeper: 'Preact', handler }] : [];
    }),
  );
}

/** Since version 2.2 jQuery keeps its table on the node. Before that, only its global can tell. */
export function jQueryTablesOf(node: object): unknown[] {
  const onNode = entriesOf(node).map(([key, data]) => (/^jQuery\d+$/.test(key) ? at(data, 'events') : undefined));
  if (onNode.some(isObject)) return onNode.filter(isObject);
  const jQuery = at(window, 'jQuery');
  const ask = (method: string, ...args: unknown[]): unknown => {
    const asked = at(jQuery, method);
    return typeof asked === 'function' ? Reflect.apply(asked, jQuery, args) : undefined;
  };
  return ask('hasData', node) ? [ask('_data', node, 'events')].filter(isObject) : [];
}

function jQueryHandlers(node: object, element: Element): Kept[] {
  const tables = jQueryTablesOf(node).flatMap(entriesOf);
  return tables.flatMap(([event, entries]) =>
    [entries]
      .flat()
      .filter((entry) => isDelegatedTo(element, node, textAt(entry, 'selector')))
      .map((entry) => ({ event, keeper: 'jQuery', handler: at(entry, 'handler') })),
  );
}

function isDelegatedTo(element: Element, holder: object, selector: string | undefined): boolean {
  if (selector === undefined) return true;
  try {
    const match = element.closest(selector);
    return match !== null && match !== holder && (!(holder instanceof Node) || holder.contains(match));
  } catch {
    // jQuery has selectors of its own.
    return true;
  }
}

export function handlersKeptOn(node: object, element: Element): Kept[] {
  const ofElements = node instanceof Element ? [reactHandlers, vueHandlers, svelteHandlers, preactHandlers] : [];
  return [...ofElements.flatMap((read) => read(node)), ...jQueryHandlers(node, element)];
}

export function inlineCodeOf(node: object): Record<string, string> {
  const attributes = node instanceof Element ? [...node.attributes] : [];
  const inline = attributes.filter(({ name }) => name.startsWith('on') && name in node);
  return Object.fromEntries(inline.map(({ name, value }) => [name.slice(2), value]));
}

/** The page's functions that an attribute such as `onclick="save()"` calls. */
export function calledInline(node: object): Kept[] {
  return Object.entries(inlineCodeOf(node)).flatMap(([event, code]) =>
    [...code.matchAll(/(?<![\w$.])([\w$]+(?:\.[\w$]+)*)\s*\(/g)].map(([, path = '']) => {
      return { event, keeper: `called by on${event}`, handler: at(window, ...path.split('.')) };
    }),
  );
}
