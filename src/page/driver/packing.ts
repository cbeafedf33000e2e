import { NODE_KEY, type DriverReply, type WebDriverErrorName } from '../../protocol/webdriver';

export class DriverFailure extends Error {
  readonly failure: WebDriverErrorName;

  constructor(failure: WebDriverErrorName, message: string) {
    super(message);
    this.failure = failure;
  }
}

const LISTS = /^\[object (Array|Arguments|NodeList|DOMTokenList|FileList|HTML\w*Collection)\]$/;

/** Runs work on arguments that hold nodes. Returns the reply as JSON, followed by the nodes and windows in it. */
export async function exchange(json: string, nodes: Node[], work: (args: unknown[]) => unknown): Promise<unknown[]> {
  // Each once, since Chromium describes an object only where it first appears.
  const live = new Map<object, number>();
  let reply: DriverReply;
  try {
    const revive = (_key: string, value: unknown): unknown =>
      isObject(value) && NODE_KEY in value ? requirePresent(nodes[Number(value[NODE_KEY])]) : value;
    reply = { value: clone(await work(JSON.parse(json, revive) as unknown[]), live, new Set()) };
  } catch (error) {
    const name = error instanceof DriverFailure ? error.failure : 'javascript error';
    reply = {
      failure: { name, message: isObject(error) && 'message' in error ? String(error.message) : String(error) },
    };
  }
  return [JSON.stringify(reply), ...live.keys()];
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function requirePresent(node: Node | undefined): Node {
  if (node?.isConnected && (node === document || node.ownerDocument === document)) return node;
  if (node instanceof ShadowRoot) throw new DriverFailure('detached shadow root', 'Its host has left the page.');
  throw new DriverFailure('stale element reference', 'The element is no longer in this document. Find it again.');
}

/** The standard's "JSON clone". */
function clone(value: unknown, live: Map<object, number>, above: Set<object>): unknown {
  if (typeof value === 'bigint' || typeof value === 'symbol') throw new Error(`A ${typeof value} cannot be returned.`);
  if (typeof value === 'function') return {};
  if (!isObject(value)) return value ?? null;
  const isWindow = 'window' in value && value.window === value;
  // Another frame's nodes are not of this one's classes.
  const isNode = !isWindow && 'nodeType' in value && 'cloneNode' in value;
  if (isWindow || isNode) {
    if (isNode) requirePresent(value as Node);
    if (!live.has(value)) live.set(value, live.size);
    return { [NODE_KEY]: live.get(value) };
  }
  if (above.has(value)) throw new Error('circular reference');
  const inner = (part: unknown): unknown => clone(part, live, new Set([...above, value]));
  if (LISTS.test(Object.prototype.toString.call(value))) return Array.from(value as ArrayLike<unknown>, inner);
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(Reflect.apply(value.toJSON, value, []));
  const copy: Record<string, unknown> = {};
  // Inherited fields count, which is how a DOM object has its own.
  for (const key in value) copy[key] = inner(Reflect.get(value, key));
  return copy;
}
