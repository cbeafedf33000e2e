import type { Markup } from '../../protocol/elementApi';
import { escapeRegExp } from '../../protocol/escapeRegExp';

const NOT_MARKUP = /<!--[^]*?-->|(<(script|style)\b[^<>]*>)([^]*?)(?=<\/\2>)/gi;
const ATTRIBUTES = String.raw`((?:"[^"]*"|'[^']*'|[^<>"'])*)>([^<]{0,300})`;

export interface FoundTag {
  offset: number;
  /** No other tag in the file fits as well. */
  isOnly: boolean;
  /** Something beside its name agrees. */
  hasEvidence: boolean;
}

/** The opening tag that an element most likely came from, in a page's file or a component's template. */
export function findTag(source: string, markup: Partial<Markup> & { name: string }): FoundTag | undefined {
  if (!/^[\w.:-]+$/.test(markup.name)) return undefined;
  const bare = source.replace(NOT_MARKUP, (part) => ' '.repeat(part.length));
  // A template may write `CartRow` as `cart-row`.
  const name = escapeRegExp(markup.name).replace(/(?<=[a-z\d])(?=[A-Z])/g, '-?');
  const tags = [...bare.matchAll(new RegExp(`<${name}(?=[\\s/>])${ATTRIBUTES}`, 'gi'))];
  const isAsWritten = tags.length === markup.namesakes;
  const scored = tags.map(({ 1: attributes = '', 2: text = '', index }, ordinal) => {
    const evidence = attributeScore(attributes, markup.attributes ?? []) + textScore(text, markup.text ?? '');
    const isInPlace = isAsWritten && ordinal === markup.ordinal;
    return { offset: index, score: evidence + (isInPlace ? 0.5 : 0) };
  });
  const [best, second] = scored.sort((a, b) => b.score - a.score);
  return best && { offset: best.offset, isOnly: best.score !== second?.score, hasEvidence: best.score > 0 };
}

function attributeScore(written: string, actual: [string, string][]): number {
  const values = new Map(actual);
  const pairs = written.matchAll(/(?<![\w:@.#-])([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/g);
  const scores = [...pairs].map(([, writtenName = '', ...quoted]) => {
    const name = writtenName.toLowerCase();
    const value = quoted.find(Boolean) ?? '';
    if (/^(v-|(ref|key|style|value)$)/.test(name) || /[{&]/.test(value)) return 0;
    const classes = values.get('class')?.split(/\s+/) ?? [];
    if (name === 'class') return value.split(/\s+/).reduce((sum, each) => sum + (classes.includes(each) ? 2 : -1), 0);
    if (values.get(name) !== value) return name === 'id' ? -6 : -1;
    return name === 'id' ? 6 : 2;
  });
  return scores.reduce((sum, score) => sum + score, 0);
}

/** The fixed parts of a template's text count, and what is filled in does not. */
function textScore(written: string, actual: string): number {
  const parts = written.split(/\{+[^{}]*\}+|&#?\w+;/).map((part) => part.trim().replace(/\s+/g, ' ').slice(0, 40));
  const fixed = parts.filter(Boolean);
  if (fixed.length === 0 || actual === '') return 0;
  if (fixed.join(' ') === actual) return 4;
  return fixed.some((part) => actual.includes(part)) ? 3 : -2;
}
