import type { Span } from './spans';

/** What the value that goes with a name is. */
export type SecretKind = 'password' | 'key' | 'token' | 'authorization' | 'cookie' | 'setCookie';

/** How each kind's names end. */
const ENDINGS: [SecretKind, string][] = [
  ['password', 'pass(?:word|wd|phrase|code|wort)(?:[_-]?confirm(?:ation)?|[12])?|pass|pwd|cv[cv]2?'],
  ['key', '(?:api|secret|private|access|subscription)[ _-]?key|(?:client|api|app)[ _-]?secret'],
  ['key', '(?:access|refresh|id|auth|api|session|security|private|bearer)[ _-]?token'],
  // These say less, so only a long value counts.
  ['token', 'token|secret'],
  ['authorization', 'authorization'],
  ['setCookie', 'set-cookie'],
  ['cookie', 'cookie'],
];

/** A word that every such name has. A text is searched for these, which is faster than for the names. */
export const NAME_STEM = /pass|pwd|cv[cv]|key|secret|token|authorization|cookie/gi;
const WHOLE_NAME = new RegExp(`(?:${ENDINGS.map(([, ending]) => `(${ending})`).join('|')})$`, 'i');
export const MAX_NAME_LENGTH = 40;
/** What marks a place in a list, or proves where a form came from, opens no account. An agent needs both. */
const HARMLESS_TOKEN = /page|next|cursor|continu|sync|[cx]srf|authenticity|verification/i;

export function secretKindOf(wholeName: string): SecretKind | undefined {
  const name = wholeName.slice(-MAX_NAME_LENGTH);
  const match = WHOLE_NAME.exec(name);
  if (!match) return undefined;
  const kind = ENDINGS[match.indexOf(match[0], 1) - 1]?.[0];
  const lead = name.slice(0, match.index);
  if (kind === 'token' && HARMLESS_TOKEN.test(lead)) return undefined;
  // Neither "bypass" nor "first pass" is a password, and the shell's PWD is a folder.
  if (/^pass$/i.test(match[0]) && !/(?:^|[^\w -]|(?:user|db|smtp|mail|admin|auth)[_-]?)$/i.test(lead)) return undefined;
  return /(?:^|\W|OLD)PWD$/.test(name) ? undefined : kind;
}

/** Code, a template, a mask or a form's complaint, where a value could stand. */
const NO_VALUE =
  /^(?:null|none|nil|true|false|undefined|required|string|[*•.…x]+)$|^(?:\$?\{|\$[A-Z_]+$|<|&lt;|\[(?:redacted|withheld|secret)|%5Bwithheld)/i;
const SENTENCE = /^(?:is|must|should|can(?:not|'t)|too|this field|please|enter) | password\b|^Password(?: |$)/;
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)*(?:_\d)?$/;
const MIN_KEY_LENGTH = 4;
const MIN_TOKEN_LENGTH = 16;
const SCHEME = /^(?:basic|bearer|digest|negotiate|ntlm|token|bot|dpop|oauth|apikey|aws4-hmac-sha256)(?: +|$)/i;
const COOKIE = /(?:^|;|\n|\\n) ?[^\s=;\\]{1,200}=([^;\n\\]*(?:\\[^n][^;\n\\]*){0,20})/g;

/** The secret parts of a value. A header keeps its scheme, and a cookie its name and attributes. */
export function secretPartsOf(kind: SecretKind, value: string): Span[] {
  if (kind === 'cookie' || kind === 'setCookie') return cookieValues(value, kind === 'setCookie');
  const start = kind === 'authorization' ? (SCHEME.exec(value)?.[0].length ?? 0) : 0;
  const secret = value.slice(start);
  if (secret === '' || NO_VALUE.test(secret)) return [];
  return isSecret(kind, secret, start > 0) ? [{ start, end: value.length }] : [];
}

function isSecret(kind: SecretKind, value: string, hasScheme: boolean): boolean {
  if (kind === 'password') return !SENTENCE.test(value);
  if (VARIABLE_NAME.test(value)) return false;
  if (kind === 'authorization') return hasScheme || /^\S+$|^\S+ [^\s\d]*\d\S*$/.test(value);
  if (/\s/.test(value)) return false;
  return kind === 'key' ? value.length >= MIN_KEY_LENGTH : value.length >= MIN_TOKEN_LENGTH && /\d/.test(value);
}

function cookieValues(header: string, hasAttributes: boolean): Span[] {
  return [...header.matchAll(COOKIE)].flatMap(({ 0: pair, 1: value = '', index }) => {
    if ((hasAttributes && pair.startsWith(';')) || value === '' || NO_VALUE.test(value)) return [];
    const end = index + pair.length;
    return [{ start: end - value.length, end }];
  });
}
