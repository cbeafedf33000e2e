import { maskPasswords, maskPasswordsInAddresses, passwordsOf } from '../../browser/actions/filledPasswords';
import type { Session } from '../../browser/session';
import type { Reply } from '../command';
import { maskReply } from './maskReply';

/** The last guard for what a person typed: whatever way it came, it leaves in no reply. */
export function replyWithoutTyping(sessions: Session[], reply: Reply): Reply {
  const hasSecrets = sessions.some((session) => !session.control.typed.isEmpty || passwordsOf(session).length > 0);
  return hasSecrets ? maskReply(reply, (text) => textWithoutTyping(sessions, text)) : reply;
}

/** For a reply from a tab's logs, where a password that an agent entered may be anywhere. */
export function replyWithoutPasswords(session: Session, reply: Reply): Reply {
  return passwordsOf(session).length > 0 ? maskReply(reply, (text) => maskPasswords(session, text)) : reply;
}

export function textWithoutTyping(sessions: Session[], text: string): string {
  return sessions.reduce(
    (masked, session) => maskPasswordsInAddresses(session, session.control.typed.mask(masked)),
    text,
  );
}
