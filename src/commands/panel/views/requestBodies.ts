import type { Content } from '../../../browser/inspect/bodies';
import type { RequestEntry } from '../../../browser/inspect/requestEntry';
import { DialogOpen, type Turn } from '../../../browser/turn';

/** A body, or a sentence on why there is none. */
export type Body = { content: Content } | { reason: string };

export async function sentBody(turn: Turn, entry: RequestEntry): Promise<Body> {
  if (!entry.hasBody) return { reason: 'The request has no body.' };
  return read(turn, () => turn.tab.network.bodies.sent(entry), 'The body was not kept: it was too large, or too old.');
}

export async function receivedBody(turn: Turn, entry: RequestEntry): Promise<Body> {
  const isOpen = entry.durationMs === undefined;
  if (entry.status === undefined) return { reason: isOpen ? 'There is no reply yet.' : 'No reply reached the page.' };
  if (entry.redirectedTo !== undefined) return { reason: 'The body of a redirect is not read.' };
  if (entry.type === 'WebSocket' || entry.messages) return { reason: 'A stream has messages in place of a body.' };
  const ifMissing = isOpen
    ? 'The body has not all arrived.'
    : 'The body was not kept: it was too large, made way for newer ones, or never reached the page.';
  return read(turn, () => turn.tab.network.bodies.received(entry), ifMissing);
}

async function read(turn: Turn, get: () => Promise<Content | undefined>, ifMissing: string): Promise<Body> {
  try {
    const content = await turn.run(get);
    return content === undefined ? { reason: ifMissing } : { content };
  } catch (error) {
    if (!(error instanceof DialogOpen)) throw error;
    return { reason: 'The body cannot be read while the page has a dialog open.' };
  }
}
