import { TypedTexts } from '../control/typedTexts';
import type { Session } from '../session';

const QUERY_VALUE = /([?&#][^\s?&#=]{0,100}=)([^\s&#"]+)/g;

const filled = new WeakMap<Session, TypedTexts>();

/** Remembered until the session ends, and only so that a page which repeats one cannot get it into a log. */
export function notePassword(session: Session, password: string, origin?: string): void {
  if (origin !== undefined) session.egress.passwords.note(password, origin);
  const passwords = filled.get(session) ?? new TypedTexts();
  filled.set(session, passwords);
  passwords.record(password, [password]);
}

export function passwordsOf(session: Session): readonly string[] {
  return filled.get(session)?.lines ?? [];
}

export function maskPasswords(session: Session, text: string): string {
  return filled.get(session)?.mask(text) ?? text;
}

/** For logs and the like, which get every mask that there is. */
export function maskAll(session: Session, text: string): string {
  return session.mask(maskPasswords(session, text));
}

/** For a page's own text. A test account's password is often a word such as "admin", which the agent must still read. */
export function maskPasswordsInAddresses(session: Session, text: string): string {
  const passwords = filled.get(session);
  if (!passwords) return text;
  return text.replace(QUERY_VALUE, (_match, name: string, value: string) => name + passwords.mask(value));
}
