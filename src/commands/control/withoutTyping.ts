import { maskPasswords, maskPasswordsInAddresses, passwordsOf } from '../../browser/actions/filledPasswords';
import { MASK } from '../../browser/control/typedTexts';
import type { Session } from '../../browser/session';
import type { Reply } from '../command';

/** Fields that Tiller makes itself, and that a mask would only break. */
export const OWN_FIELDS = new Set(['session', 'tab', 'cursor', 'cdpUrl', 'base64']);

/** The last guard for what a person typed: whatever way it came, it leaves in no reply. */
export function replyWithoutTyping(sessions: Session[], reply: Reply): Reply {
  const hasSecrets = sessions.some((session) => !session.control.typed.isEmpty || passwordsOf(session).length > 0);
  return hasSecrets ? maskReply(reply, (text) => textWithoutTyping(sessions, text)) : reply;
}

/** For a reply from a tab's logs, where a password that an agent entered may be anywhere. */
export function replyWithoutPasswords(session: Session, reply: Reply): Reply {
  return passwordsOf(session).length > 0 ? maskReply(reply, (text) => maskPasswords(session, text)) : reply;
}

export function maskReply(reply: Reply, mask: (text: string) => string): Reply {
  return { ...reply, text: mask(reply.text), ...(reply.data && { data: maskFields(reply.data, mask, OWN_FIELDS) }) };
}

export function textWithoutTyping(sessions: Session[], text: string): string {
  return sessions.reduce(
    (masked, session) => maskPasswordsInAddresses(session, session.control.typed.mask(masked)),
    text,
  );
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
