import type { Session } from '../session';

const MAX_REMEMBERED = 100;

const filled = new WeakMap<Session, string[]>();

/** Remembered until the session ends, and only so that a page which repeats one cannot get it into a log. */
export function notePassword(session: Session, password: string): void {
  const others = passwordsOf(session).filter((known) => known !== password);
  filled.set(session, [...others, password].slice(-MAX_REMEMBERED));
}

export function passwordsOf(session: Session): readonly string[] {
  return filled.get(session) ?? [];
}
