import type { FormFacts, Intent } from '../protocol/intentApi';
import { findCardNumbers } from './cardNumbers';
import { kindOfWords, speaksOfMessage, type WordKind } from './consequenceWords';

/** `send` is Enter with Control, Meta or Alt. `drop` ends a drag. */
export type InputKind = 'click' | 'space' | 'enter' | 'send' | 'erase' | 'drop';

/** A link or a row with more is a title that happens to hold such a word. */
const MAX_COMMAND_WORDS = 4;
const MAX_COMMAND_LENGTH = 40;

/** What an input would probably set off. It is a guess from words and forms, and errs towards asking. */
export function consequenceOf(input: InputKind, intent: Intent): WordKind | undefined {
  const { kind } = intent;
  const takesText = kind === 'line' || kind === 'lines';
  if (input === 'drop') return onlyDeleting(intent.labels.filter(isCommand));
  if (input === 'erase') return takesText ? undefined : 'delete';
  if (input === 'send') return ofEnter(intent) ?? (takesText || intent.form.hasMessage ? 'send' : ofPress(intent));
  if (input === 'enter' && (takesText || kind === 'toggle')) return ofEnter(intent);
  return takesText ? undefined : ofPress(intent);
}

/** "Pay by card" in a list only chooses, but a list of actions may run "Delete" at once. */
export function onlyDeleting(labels: string[]): 'delete' | undefined {
  return labels.some((label) => kindOfWords(label) === 'delete') ? 'delete' : undefined;
}

/** The distinct sums of money in a text. What a payment takes is seldom in a field. */
export function amountsIn(text: string): string[] {
  const currency = String.raw`(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|PLN)\b)`;
  const number = String.raw`(?<![\d.,])\d{1,12}(?:[.,'\u00a0\u202f]\d{2,3}){0,5}(?!\d)`;
  // "2 $5 items" costs five, so a number is tried after its sign first.
  const amount = new RegExp(String.raw`${currency}\s?${number}|${number}\s?${currency}(?!\d)`, 'gu');
  return [...new Set(text.match(amount))];
}

function ofPress({ kind, labels, form }: Intent): WordKind | undefined {
  if (kind === 'toggle') return undefined;
  if (kind === 'choice') return onlyDeleting(labels.filter(isCommand));
  const said = (kind === 'button' ? labels : labels.filter(isCommand)).join(' ');
  const worded = kindOfWords(said) ?? (form.hasMessage && speaksOfMessage(said) ? 'send' : undefined);
  return withForm(worded, form);
}

function ofEnter({ name, labels, form }: Intent): WordKind | undefined {
  if (form.isSearch) return undefined;
  const said = labels.join(' ');
  const isComposer = speaksOfMessage(`${name} ${said}`) || kindOfWords(name) === 'send';
  return withForm(kindOfWords(said) ?? (isComposer ? 'send' : undefined), form);
}

/** A button that says only "Continue" or "Submit" is judged by the form that it sends. */
function withForm(worded: WordKind | undefined, form: FormFacts): WordKind | undefined {
  if (worded && worded !== 'send') return worded;
  const { submission } = form;
  if (form.isSearch) return undefined;
  if (!submission) return worded;
  if (form.hasCard || form.values.some(({ value }) => findCardNumbers(value).length > 0)) return 'pay';
  if (form.hasFiles) return 'upload';
  if (submission.method === 'DELETE') return 'delete';
  const byAddress = kindOfWords(URL.parse(submission.action)?.pathname ?? '');
  return worded ?? byAddress ?? (form.hasMessage && submission.method !== 'GET' ? 'send' : undefined);
}

function isCommand(label: string): boolean {
  return label.length <= MAX_COMMAND_LENGTH && (label.match(/\p{L}+/gu) ?? []).length <= MAX_COMMAND_WORDS;
}
