import { hyphenated } from './text';

// Reads from a click handler's source which descendants it is meant for.

const QUOTED = String.raw`(?<quote>['"\x60])(?<text>.+?)\k<quote>`;
const RETURNS_EARLY = String.raw`(?<guards>\s*\)\s*\{?\s*return)?`;

const CALLED_TEST = new RegExp(
  String.raw`(?<not>!\s*)?[\w$.?]+\.(?<by>closest|matches|classList\.contains)\(\s*${QUOTED}\s*\)${RETURNS_EARLY}`,
  'g',
);
const COMPARED_TEST = new RegExp(
  String.raw`\.(?<by>className|tagName|nodeName|localName|id)(?:\.toLowerCase\(\))?\s*(?:(?<not>!)|=)==?\s*${QUOTED}${RETURNS_EARLY}`,
  'g',
);
const DATASET_READ = /\.dataset\??\.(\w+)/g;
const ATTRIBUTE_READ = /target\.(?:get|has)Attribute\(\s*['"`]([\w-]+)/g;
/** Handlers test for these to leave fields and links alone. */
const ONLY_NATIVE_CONTROLS = /^(a|input|textarea|select|button|label)$/i;

export function readsTarget(source: string): boolean {
  return /\b(target|srcElement|composedPath)\b/.test(source);
}

export function selectorsIn(source: string): string[] {
  const tested = [...source.matchAll(CALLED_TEST), ...(readsTarget(source) ? source.matchAll(COMPARED_TEST) : [])]
    .map(({ groups = {} }) => groups)
    // A negated test looks for a click outside something, unless it only guards an early return.
    .filter(({ not, guards }) => !not || guards)
    .map(({ by = '', text = '' }) => toSelector(by, text))
    .filter((selector) => !ONLY_NATIVE_CONTROLS.test(selector) || selector === 'label');
  if (tested.length === 0 && source.includes('.cellIndex')) return ['td'];
  if (tested.length > 0 || !readsTarget(source)) return tested;
  return [
    ...[...source.matchAll(DATASET_READ)].map(([, key = '']) => `[data-${hyphenated(key)}]`),
    ...[...source.matchAll(ATTRIBUTE_READ)].map(([, name = '']) => `[${name}]`),
  ];
}

function toSelector(by: string, text: string): string {
  if (by === 'closest' || by === 'matches') return text;
  if (by === 'id') return `#${CSS.escape(text)}`;
  if (by === 'className') return `[class="${CSS.escape(text)}"]`;
  return by === 'classList.contains' ? `.${CSS.escape(text)}` : CSS.escape(text.toLowerCase());
}
