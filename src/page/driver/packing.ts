import { NODE_KEY, type DriverReply, type WebDriverErrorName } from '../../protocol/webdriver';

export class DriverFailure extends Error {
  readonly failure: WebDriverErrorName;

  constructor(failure: WebDriverErrorName, message: string) {
    super(message);
    this.failure = failure;
  }
}

const LISTS = /^\[object (\w*Array|Arguments|NodeList|DOMTokenList|FileList|HTML\w*Collection)\]$/;

/** Runs work on arguments that hold nodes. Returns the reply as JSON, followed by the nodes and windows in it. */
export async function exchange(json: string, nodes: Node[], work: (args: unknown[]) => unknown): Promise<unknown[]> {
  // Each once, since Chromium describes an object only where it first appears.
  const live = new Map<object, number>();
  try {
    const revive = (_key: string, value: unknown): unknown =>
      isObject(value) && NODE_KEY in value ? requirePresent(nodes[Number(value[NODE_KEY])]) : value;
    const value = await work(JSON.parse(json, revive) as unknown[]);
    return [`{"value":${jsonOf(value, live, new Set())}}`, ...live.keys()];
  } catch (error) {
    const name = error instanceof DriverFailure ? error.failure : 'javascript error';
    const reply: DriverReply = {
      failure: { name, message: isObject(error) && 'message' in error ? String(error.message) : String(error) },
    };
    return [JSON.stringify(reply)];
  }
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function requirePresent(node: Node | undefined): Node {
  if (node?.isConnected && (node === document || node.ownerDocument === document)) return node;
  if (node instanceof ShadowRoot) throw new DriverFailure('detached shadow root', 'Its host has left the page.');
  throw new DriverFailure('stale element reference', 'The element is no longer in this document. Find it again.');
}

/** The standard's "JSON clone", as text. JSON.stringify would obey the `toJSON` that older libraries give to arrays. */
function jsonOf(value: unknown, live: Map<object, number>, above: Set<object>): string {
  if (typeof value === 'bigint' || typeof value === 'symbol') throw new Error(`A ${typeof value} cannot be returned.`);
  if (typeof value === 'function') return '{}';
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const isWindow = 'window' in value && value.window === value;
  // Another frame's nodes are not of this one's classes.
  const isNode = !isWindow && 'nodeType' in value && 'cloneNode' in value;
  if (isWindow || isNode) {
    if (isNode) requirePresent(value as Node);
    if (!live.has(value)) live.set(value, live.size);
    return `{"${NODE_KEY}":${String(live.get(value))}}`;
  }
  if (above.has(value)) throw new Error('circular reference');
  const inner = (part: unknown): string => jsonOf(part, live, new Set([...above, value]));
  // All of those kinds can be iterated.
  if (LISTS.test(Object.prototype.toString.call(value))) return `[${[...(value as unknown[])].map(inner).join()}]`;
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(Reflect.apply(value.toJSON, value, []));
  const fields: string[] = [];
  // Inherited fields count, which is how a DOM object has its own.
  for (const key in value) fields.push(`${JSON.stringify(key)}:${inner(Reflect.get(value, key))}`);
  return `{${fields.join()}}`;
}
