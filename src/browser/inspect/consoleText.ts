import type { Protocol } from 'devtools-protocol';

type RemoteObject = Protocol.Runtime.RemoteObject;
type ObjectPreview = Protocol.Runtime.ObjectPreview;

const STACK_START = /\n\s+at /;
/** Kinds whose description says all that a preview would. */
const SELF_DESCRIBING = new Set<ObjectPreview['subtype']>(['node', 'date', 'regexp', 'error']);

/** A console call's arguments as one line, with its format specifiers filled in. */
export function consoleText(args: readonly RemoteObject[], show = showRemote): string {
  const [first, ...rest] = args;
  if (!first) return '';
  const format: unknown = first.value;
  if (typeof format !== 'string' || rest.length === 0) return args.map((arg) => show(arg)).join(' ');
  // V8 has already turned the arguments of %s, %d, %i and %f into strings and numbers.
  const filled = format.replace(/%[sdifoOc%]/g, (specifier) => {
    if (specifier === '%%') return '%';
    const arg = rest.shift();
    if (!arg) return specifier;
    return specifier === '%c' ? '' : show(arg);
  });
  return [filled, ...rest.map((arg) => show(arg))].join(' ');
}

/** A value from what the browser sent with it, which is one level of an object. It asks the page nothing. */
export function showRemote({ type, subtype, value, description, preview }: RemoteObject): string {
  if (subtype === 'error') return withoutStack(description ?? 'Error');
  if (preview) return showPreview(preview);
  return type === 'undefined' ? type : (description ?? String(value));
}

/** V8 appends an error's stack to its description. */
function withoutStack(description: string): string {
  return description.split(STACK_START, 1).join('');
}

function showPreview({ type, subtype, description = '', overflow, properties, entries }: ObjectPreview): string {
  if (type === 'string') return JSON.stringify(description);
  if (type !== 'object' || subtype === 'null' || SELF_DESCRIBING.has(subtype)) return withoutStack(description);
  const isList = subtype === 'array' || subtype === 'typedarray';
  const showEntry = ({ key, value }: Protocol.Runtime.EntryPreview): string =>
    key ? `${showPreview(key)} => ${showPreview(value)}` : showPreview(value);
  const showField = (field: Protocol.Runtime.PropertyPreview): string =>
    isList && /^\d+$/.test(field.name) ? showProperty(field) : `${field.name}: ${showProperty(field)}`;
  const parts = [...(entries?.map(showEntry) ?? properties.map(showField)), ...(overflow ? ['…'] : [])].join(', ');
  const isPlain = description === 'Object' || (description.startsWith('Array(') && !overflow);
  return `${isPlain ? '' : `${description} `}${isList ? `[${parts}]` : `{${parts}}`}`;
}

function showProperty({ type, value = '', valuePreview }: Protocol.Runtime.PropertyPreview): string {
  if (valuePreview) return showPreview(valuePreview);
  if (type === 'string') return JSON.stringify(value);
  if (type === 'function' || type === 'accessor') return `[${type}]`;
  return value === 'Object' ? '{…}' : withoutStack(value);
}
