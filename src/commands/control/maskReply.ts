import { MASK } from '../../policy/typedPattern';
import type { Reply } from '../command';

/** Fields that Tiller makes itself, and that a mask would only break. */
export const OWN_FIELDS = new Set(['session', 'tab', 'cursor', 'cdpUrl', 'base64']);

/** Masks the text, and every name and value inside the structured fields. */
export function maskReply(reply: Reply, mask: (text: string) => string): Reply {
  return { ...reply, text: mask(reply.text), ...(reply.data && { data: maskFields(reply.data, mask, OWN_FIELDS) }) };
}

function maskFields(fields: object, mask: (text: string) => string, kept?: Set<string>): Record<string, unknown> {
  const entries = Object.entries(fields).map(([name, value]): [string, unknown] => [
    kept ? name : mask(name),
    kept?.has(name) ? value : maskValue(value, mask),
  ]);
  return Object.fromEntries(entries);
}

function maskValue(value: unknown, mask: (text: string) => string): unknown {
  if (typeof value === 'string') return mask(value);
  // A script may have parsed a code that was typed.
  if (typeof value === 'number' && mask(String(value)) === MASK) return MASK;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask));
  return typeof value === 'object' && value !== null ? maskFields(value, mask) : value;
}
