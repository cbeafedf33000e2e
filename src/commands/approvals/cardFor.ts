import { randomUUID } from 'node:crypto';
import { maskPasswords } from '../../browser/actions/filledPasswords';
import type { Proposal, ProposedValue } from '../../browser/approvals/siteGuard';
import type { Tab } from '../../browser/tab';
import { findCardNumbers } from '../../policy/cardNumbers';
import { holdsToken, namesSecret } from '../../policy/secretWords';
import { bareUrl, HIDDEN } from '../../policy/withoutSecrets';
import type { Card, CardValue } from '../../protocol/approvals';
import { shorten } from '../../protocol/shorten';
import type { Call } from '../command';

const MAX_VALUES = 40;
const MAX_VALUE_LENGTH = 5000;
const MAX_NAME_LENGTH = 80;
const MAX_LINE_LENGTH = 300;
/** What could hide or reorder the words around it. */
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** The card for a step. It may be shown by an agent's own client, so it holds nothing that a reply would keep back. */
export function cardFor({ caller }: Call, tab: Tab, site: string, { consequence, step, values }: Proposal): Card {
  const { session } = tab;
  const secrets = values.filter(({ isSecret, value }) => isSecret && value.length > 3).map(({ value }) => value);
  const mask = (text: string): string => {
    // `typed` masks the vault's secrets too.
    const withoutKnown = maskPasswords(session, session.control.typed.mask(text.replace(UNSEEN, '')));
    return withoutCardNumbers(secrets.reduce((masked, secret) => masked.replaceAll(secret, HIDDEN), withoutKnown));
  };
  const line = (text: string, limit: number): string => shorten(mask(text).replace(/\s+/g, ' '), limit);
  const shown = values.slice(0, MAX_VALUES).map((field): CardValue => {
    const name = line(field.name, MAX_NAME_LENGTH) || 'Field';
    const value = field.isContext ? line(field.value, MAX_LINE_LENGTH) : cut(mask(field.value));
    return { name: field.isHidden ? `${name} (hidden)` : name, value: isMasked(field) ? HIDDEN : value };
  });
  return {
    id: randomUUID(),
    agent: line(caller.name, MAX_NAME_LENGTH),
    session: session.id,
    tab: tab.id,
    profile: session.profile,
    site,
    url: line(bareUrl(tab.url), MAX_LINE_LENGTH),
    consequence,
    step: line(step, MAX_LINE_LENGTH),
    values: shown,
    moreValues: values.length - shown.length,
  };
}

function isMasked({ name, value, isSecret, isHidden }: ProposedValue): boolean {
  if (isSecret === true || (isHidden === true && holdsToken(value))) return true;
  // The person needs to see which card pays, and which account is paid.
  return namesSecret(name) && !/iban/i.test(name) && findCardNumbers(value).length === 0;
}

function withoutCardNumbers(text: string): string {
  return findCardNumbers(text).reduceRight(
    (masked, { start, end, digits }) => `${masked.slice(0, start)}${HIDDEN} ${digits.slice(-4)}${masked.slice(end)}`,
    text,
  );
}

function cut(value: string): string {
  const kept = shorten(value, MAX_VALUE_LENGTH);
  return kept === value ? value : `${kept} (${value.length - kept.length + 1} more characters are not shown)`;
}
