import { MAX_NAME_LENGTH, secretKindOf, secretPartsOf, type SecretKind } from './secretNames';
import { matchAt, scan, type Span } from './spans';

const LABEL_END = /[\s:*]{0,4}(?:<\/label>\s{0,20})?$/;
const NAMING_ATTRIBUTES = new Set(['type', 'name', 'id', 'autocomplete', 'aria-label']);
const INPUT = /<input\s/gi;
const ATTRIBUTE = /\s*([^\s=<>"']{1,100})(?:=(?:\\?"([^"]*?)\\?"|'([^']*)'|([^\s<>"']*)))?/dy;

/** The `value` of an input that is for a password, or is named or labelled as a secret. */
export function findInputValues(text: string, found: Span[]): void {
  scan(INPUT, text, ({ 0: opening, index }) => {
    let at = index + opening.length;
    let kind = kindOfField(text.slice(Math.max(0, index - MAX_NAME_LENGTH), index).replace(LABEL_END, ''));
    let value: { start: number; text: string } | undefined;
    let isButton = false;
    for (let match = matchAt(ATTRIBUTE, text, at); match; match = matchAt(ATTRIBUTE, text, at)) {
      at += match[0].length;
      const name = match[1]?.toLowerCase() ?? '';
      const group = [2, 3, 4].find((number) => match[number] !== undefined) ?? 2;
      const given = match[group] ?? '';
      if (name === 'value') value = { start: match.indices?.[group]?.[0] ?? at, text: given };
      else if (name === 'type' && /^(?:submit|button|checkbox|radio)$/i.test(given)) isButton = true;
      else if (NAMING_ATTRIBUTES.has(name)) kind ??= kindOfField(given);
    }
    if (kind && value && !isButton && secretPartsOf(kind, value.text).length > 0) {
      found.push({ start: value.start, end: value.start + value.text.length });
    }
    return at;
  });
}

function kindOfField(name: string): SecretKind | undefined {
  const kind = secretKindOf(name.replace(/\]$/, ''));
  // A form's hidden "token" proves where the form came from.
  return kind === 'password' || kind === 'key' ? kind : undefined;
}
