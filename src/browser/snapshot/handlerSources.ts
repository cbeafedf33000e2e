import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/cdpSession';

const DELEGATED_EVENTS = /click|mouse(down|up)|pointer(down|up)/;
const MAX_SOURCE_LENGTH = 5000;
const MAX_HANDLERS = 50;
/** Further out lie a bundle's thousands of variables. */
const SCOPES_SEARCHED = 2;
const SELECTOR_VARIABLE = /\.(closest|matches)\(\s*([\w$]+)\s*\)/g;
const JQUERY_DISPATCHER = /\.event\.(dispatch|handle)\.apply\(\s*([\w$]+)/;

/**
 * The source of the pointer handlers among these listeners. Where a handler keeps its selector elsewhere, in a closure
 * or in jQuery's table, the selector is written into the source as a literal. Nothing of the page is changed.
 */
export async function handlerSources(
  cdp: CdpSession,
  listeners: Protocol.DOMDebugger.EventListener[],
): Promise<string[]> {
  const handlers = listeners.filter(({ type }) => DELEGATED_EVENTS.test(type)).flatMap(({ handler }) => handler ?? []);
  const sources = await Promise.all(handlers.slice(0, MAX_HANDLERS).map((handler) => sourceOf(cdp, handler)));
  return [...new Set(sources)];
}

async function sourceOf(
  cdp: CdpSession,
  { description = '', objectId }: Protocol.Runtime.RemoteObject,
): Promise<string> {
  const source = description.slice(0, MAX_SOURCE_LENGTH);
  const holderName = JQUERY_DISPATCHER.exec(source)?.[2];
  if (!objectId || (holderName === undefined && source.search(SELECTOR_VARIABLE) < 0)) return source;
  const variables = await closureOf(cdp, objectId);
  if (holderName !== undefined) {
    const selectors = await jQuerySelectors(cdp, variables.get(holderName)?.objectId);
    return selectors.map((selector) => asTest('closest', selector)).join('\n');
  }
  return source.replace(SELECTOR_VARIABLE, (test, method: string, name: string) => {
    const value: unknown = variables.get(name)?.value;
    return typeof value === 'string' ? asTest(method, value).slice('target'.length) : test;
  });
}

function asTest(method: string, selector: string): string {
  return `target.${method}(\`${selector}\`)`;
}

async function closureOf(cdp: CdpSession, objectId: string): Promise<Map<string, Protocol.Runtime.RemoteObject>> {
  const propertiesOf = (id: string): Promise<Protocol.Runtime.GetPropertiesResponse> =>
    cdp.send('Runtime.getProperties', { objectId: id, ownProperties: true });
  const { internalProperties = [] } = await propertiesOf(objectId);
  const listId = internalProperties.find(({ name }) => name === '[[Scopes]]')?.value?.objectId;
  const scopes = listId ? (await propertiesOf(listId)).result : [];
  const innermost = scopes
    .slice(0, SCOPES_SEARCHED)
    .flatMap(({ value }) => (value?.objectId && value.description !== 'Global' ? [value.objectId] : []));
  const outerFirst = await Promise.all(innermost.reverse().map(propertiesOf));
  const variables = outerFirst.flatMap(({ result }) => result);
  return new Map(variables.flatMap(({ name, value }) => (value ? [[name, value] as const] : [])));
}

async function jQuerySelectors(cdp: CdpSession, holderId: string | undefined): Promise<string[]> {
  if (!holderId) return [];
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: holderId,
    functionDeclaration: readJQueryTable.toString(),
    returnByValue: true,
    silent: true,
  });
  const selectors: unknown = result.value;
  return Array.isArray(selectors) ? selectors.filter((selector) => typeof selector === 'string') : [];
}

type JQueryTable = Record<string, { selector?: string }[] | undefined>;

/** Runs in the page, on the node that jQuery listens on. Since version 2.2, jQuery keeps its table on that node. */
function readJQueryTable(this: Record<string, { events?: JQueryTable } | undefined>): (string | undefined)[] {
  const tables = Object.keys(this).map((key) => (key.startsWith('jQuery') ? this[key]?.events : undefined));
  const entries = tables.flatMap((table) => ['click', 'dblclick', 'mousedown'].flatMap((type) => table?.[type] ?? []));
  return entries.map(({ selector }) => selector);
}
