import type { ShownValue } from '../../protocol/errandApi';

// This runs among the page's own globals, since values cannot leave their world. Pages replace JSON.stringify and
// array methods, and give arrays a toJSON, so it leans on syntax where it can. It tells kinds by their tag, since a
// value from another frame is an instance of that frame's classes.

const MAX_DEPTH = 200;
const MAX_NODE_TEXT = 80;
const MAX_ATTRIBUTE = 200;
const ESCAPES: Record<string, string | undefined> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

type Fields = Record<string, unknown>;

/** The objects that hold the one being written, innermost first. */
interface Holder {
  value: object;
  outer: Holder | undefined;
  depth: number;
}

/** JSON for what JSON can hold, and JavaScript's own notation for the rest. */
export function showValue(value: unknown, maxChars: number): ShownValue {
  const writer = new ValueWriter(maxChars);
  writer.write(value, undefined);
  return { text: writer.isFull ? '' : writer.text, isJson: writer.isJson, isTooLarge: writer.isFull };
}

class ValueWriter {
  text = '';
  isJson = true;
  readonly #maxChars: number;

  constructor(maxChars: number) {
    this.#maxChars = maxChars;
  }

  get isFull(): boolean {
    return this.text.length > this.#maxChars;
  }

  write(value: unknown, outer: Holder | undefined): void {
    if (typeof value === 'object' && value !== null) this.#writeReadable(value, outer);
    else if (typeof value === 'string') this.text += quote(value);
    else if (typeof value === 'number') this.#writeNumber(value);
    else if (typeof value === 'boolean') this.text += value ? 'true' : 'false';
    else if (typeof value === 'bigint') this.#note(`${value.toString()}n`);
    else if (typeof value === 'symbol') this.#note(value.toString());
    else if (typeof value === 'function') this.#note(`[Function ${value.name || '(anonymous)'}]`);
    else if (value === null) this.text += 'null';
    else this.#note('undefined');
  }

  #note(notation: string): void {
    this.text += notation;
    this.isJson = false;
  }

  #writeNumber(value: number): void {
    if (value === 0 && 1 / value < 0) this.#note('-0');
    else if (value - value === 0) this.text += `${value}`;
    else this.#note(`${value}`);
  }

  /** A getter, a proxy or a window of another origin can throw at any touch. */
  #guard(write: () => void): void {
    const before = this.text;
    try {
      write();
    } catch (error) {
      this.text = before;
      this.#note(`[Unreadable: ${String(error)}]`);
    }
  }

  #writeReadable(value: object, outer: Holder | undefined): void {
    const depth = (outer?.depth ?? 0) + 1;
    if (isHeld(value, outer)) this.#note('[Circular]');
    else if (depth > MAX_DEPTH) this.#note(`[Nested deeper than ${MAX_DEPTH}]`);
    else this.#guard(() => this.#writeObject({ value, outer, depth }));
  }

  /** Each cast is to the type that the tag names. */
  #writeObject(holder: Holder): void {
    const { value } = holder;
    const tag = tagOf(value);
    const brief = briefOf(value, tag);
    if (brief !== undefined) {
      this.#note(brief);
    } else if (tag === 'Array') {
      this.#writeList(value as unknown[], holder);
    } else if (tag === 'Map') {
      this.#writeMap(value as Map<unknown, unknown>, holder);
    } else if (tag === 'Error' || tag === 'DOMException') {
      this.#writeError(value as Error, holder);
    } else if (tag === 'ArrayBuffer') {
      this.#note('ArrayBuffer ');
      this.#writeList(new Uint8Array(value as ArrayBuffer), holder);
    } else if (tag !== 'Object' && tag !== 'CSSStyleDeclaration' && isCollection(value)) {
      this.#note(`${tag} `);
      this.#writeList([...value], holder);
    } else {
      const name = tag === 'Object' ? classNameOf(value) : tag;
      if (name !== 'Object') this.#note(`${name} `);
      this.#writeFields(tag === 'Object' ? Object.keys(value) : platformKeysOf(value), holder);
    }
  }

  #writeList(items: ArrayLike<unknown>, holder: Holder): void {
    this.text += '[';
    for (let index = 0; index < items.length && !this.isFull; index++) {
      if (index > 0) this.text += ',';
      this.write(items[index], holder);
    }
    this.text += ']';
  }

  #writeMap(map: Map<unknown, unknown>, holder: Holder): void {
    this.#note('Map {');
    let separator = '';
    for (const [key, item] of map) {
      if (this.isFull) break;
      this.text += separator;
      this.write(key, holder);
      this.text += ' => ';
      this.write(item, holder);
      separator = ', ';
    }
    this.text += '}';
  }

  #writeError(error: Error, holder: Holder): void {
    this.#note(`${error.name}(${quote(error.message)})`);
    const keys = Object.keys(error).filter((key) => key !== 'name' && key !== 'cause');
    if ('cause' in error) keys[keys.length] = 'cause';
    if (keys.length === 0) return;
    this.text += ' ';
    this.#writeFields(keys, holder);
  }

  #writeFields(keys: string[], holder: Holder): void {
    this.text += '{';
    for (let index = 0; index < keys.length && !this.isFull; index++) {
      const key = keys[index] ?? '';
      this.text += `${index > 0 ? ',' : ''}${quote(key)}:`;
      // Any object can be read by a key.
      this.#guard(() => this.write((holder.value as Fields)[key], holder));
    }
    this.text += '}';
  }
}

function isHeld(value: object, outer: Holder | undefined): boolean {
  return outer !== undefined && (outer.value === value || isHeld(value, outer.outer));
}

function tagOf(value: object): string {
  return {}.toString.call(value).slice('[object '.length, -1);
}

function classNameOf({ constructor }: { constructor?: unknown }): string {
  return typeof constructor === 'function' && constructor.name ? constructor.name : 'Object';
}

/** Listing an iterator would use it up, and may never end. */
function isCollection(value: object): value is Iterable<unknown> {
  return Symbol.iterator in value && !('next' in value);
}

/** The browser's objects, such as a DOMRect, keep their data in getters on their prototypes. */
function platformKeysOf(value: object): string[] {
  const keys: string[] = [];
  for (const key in value) {
    // The key was just listed from this object.
    const field = (value as Fields)[key];
    if (typeof field !== 'function' && field !== '' && !/^(\d+|[A-Z_]{2,})$/.test(key)) keys[keys.length] = key;
  }
  return keys;
}

/** The kinds that are written in one piece. Each cast is to the type that the tag names. */
function briefOf(value: object, tag: string): string | undefined {
  switch (tag) {
    case 'Object':
    case 'Array':
      return undefined;
    case 'Date':
      return `Date(${quote(Number.isNaN(Number(value)) ? 'invalid' : (value as Date).toISOString())})`;
    case 'RegExp':
      return (value as RegExp).toString();
    case 'URL':
      return `URL(${quote((value as URL).href)})`;
    case 'Window':
      return `Window(${quote((value as Window).location.href)})`;
    case 'Number':
    case 'String':
    case 'Boolean':
      return `${tag}(${quote((value as { toString(): string }).toString())})`;
    case 'Promise':
    case 'WeakMap':
    case 'WeakSet':
    case 'Generator':
      return `[${tag}]`;
    default:
      return 'nodeType' in value ? describeNode(value as Node) : undefined;
  }
}

/** Each cast is to the type that `nodeType` names. */
function describeNode(node: Node): string {
  if (node.nodeType === node.DOCUMENT_NODE) return `#document ${quote((node as Document).URL)}`;
  if (node.nodeType !== node.ELEMENT_NODE) return `${node.nodeName} ${quote(node.textContent ?? '')}`;
  const { localName, attributes, childElementCount, textContent } = node as Element;
  let opening = localName;
  for (const { name, value } of attributes) opening += ` ${name}=${quote(cut(value, MAX_ATTRIBUTE))}`;
  const text = cut(textContent.replace(/\s+/g, ' ').trim(), MAX_NODE_TEXT);
  const inside = text || (childElementCount > 0 ? '…' : '');
  return inside ? `<${opening}>${inside}</${localName}>` : `<${opening}>`;
}

function cut(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

function quote(text: string): string {
  const escape = (char: string): string => ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `"${text.replace(/["\\\p{Cc}\p{Cs}]/gu, escape)}"`;
}
