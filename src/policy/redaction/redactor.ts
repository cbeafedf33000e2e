import type { Options } from '../../protocol/options';
import { findCardNumbers, findCutCardNumbers } from '../cardNumbers';
import { findCredentials } from './credentials';
import { findEmails } from './emails';
import { findInputValues } from './inputValues';
import { maskSpans } from './maskSpans';
import { findNamedValues } from './namedValues';
import { secretKindOf, secretPartsOf } from './secretNames';
import { merged, REDACTED, type Span } from './spans';
import { findPrivateKeys, findTokens } from './tokenShapes';

type Rule = (text: string, found: Span[]) => void;

function findCards(text: string, found: Span[]): void {
  for (const card of findCardNumbers(text)) found.push(card);
  for (const card of findCutCardNumbers(text)) found.push(card);
}

const RULES: Rule[] = [findCards, findTokens, findPrivateKeys, findNamedValues, findCredentials, findInputValues];
/** Nothing shorter holds a name and a value, or an address. */
const MIN_LENGTH = 5;
const LABEL_END = /[\s:*]{1,4}$/;
const MIN_CARD_NUMBER = 1e13;
/** A file's bytes look like a token now and then, and a mask would break them. */
const MIN_FILE_LENGTH = 4096;
const NOT_BASE64 = /[^A-Za-z\d+/=]/;

/** Finds and masks what must not leave. Every rule takes linear time, and masking twice changes nothing more. */
export class Redactor {
  readonly #rules: Rule[];

  constructor(rules: Rule[]) {
    this.#rules = rules;
  }

  get isOn(): boolean {
    return this.#rules.length > 0;
  }

  /** In order, and apart. */
  find(text: string): Span[] {
    if (text.length < MIN_LENGTH) return [];
    const found: Span[] = [];
    for (const rule of this.#rules) rule(text, found);
    return found.length > 0 ? merged(found) : found;
  }

  /** The same for a value whose name, such as a header's or a field's label, is known apart from it. */
  findIn(name: string, value: string): Span[] {
    const kind = this.isOn ? secretKindOf(name.replace(LABEL_END, '')) : undefined;
    return kind ? merged([...secretPartsOf(kind, value), ...this.find(value)]) : this.find(value);
  }

  text(text: string, name?: string): string {
    const spans = name === undefined ? this.find(text) : this.findIn(name, text);
    return spans.length > 0 ? maskSpans(text, spans) : text;
  }

  /** A copy of plain data. `onMask` is told if it holds a mask. */
  value(value: unknown, onMask?: () => void, name?: string): unknown {
    if (typeof value === 'string') {
      const isFile = value.length >= MIN_FILE_LENGTH && !NOT_BASE64.test(value) && !secretKindOf(name ?? '');
      const masked = isFile ? value : this.text(value, name);
      if (masked.includes(REDACTED)) onMask?.();
      return masked;
    }
    if (typeof value === 'number') {
      const mayBeSecret = Math.abs(value) >= MIN_CARD_NUMBER || (name !== undefined && secretKindOf(name));
      if (!mayBeSecret || this.findIn(name ?? '', String(value)).length === 0) return value;
      onMask?.();
      return REDACTED;
    }
    if (Array.isArray(value)) return value.map((item) => this.value(item, onMask, name));
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    const ownName = 'name' in value && typeof value.name === 'string' ? value.name : undefined;
    const entries = Object.entries(value).map(([key, item]) => [
      this.text(key),
      this.value(item, onMask, key === 'value' ? ownName : key),
    ]);
    return Object.fromEntries(entries);
  }
}

const OFF = new Redactor([]);
const USUAL = new Redactor(RULES);
const WITH_EMAILS = new Redactor([...RULES, findEmails]);

export function redactorFor({ redact, redactEmails }: Pick<Options, 'redact' | 'redactEmails'>): Redactor {
  if (!redact) return OFF;
  return redactEmails ? WITH_EMAILS : USUAL;
}
