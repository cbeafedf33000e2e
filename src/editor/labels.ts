import type { Session } from '../browser/session';
import type { Tab } from '../browser/tab';
import { shorten } from '../protocol/shorten';

/** A page chooses its title and address, and a client its name. */
const MAX_CHARS = 200;

const oneLine = (text: string): string => shorten(text, MAX_CHARS).replace(/\s+/g, ' ');

export function sessionName({ creator }: Session): string {
  return oneLine(creator.name);
}

export function sessionFacts({ id, profile, browser }: Session): string {
  if (browser.shared) return `${id} · your browser`;
  return profile ? `${id} · profile ${profile}` : id;
}

export function tabName({ title, url }: Tab): string {
  return url === 'about:blank' ? 'New Tab' : oneLine(title || url);
}

export function tabAddress({ url }: Tab): string {
  return oneLine(url);
}
