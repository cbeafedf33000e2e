import { maskPasswords } from '../../../browser/actions/filledPasswords';
import type { RequestEntry } from '../../../browser/inspect/requestEntry';
import type { Session } from '../../../browser/session';
import type { Turn } from '../../../browser/turn';
import { VERSION } from '../../../protocol/version';
import { harEntry, type Exchange } from './harEntry';
import { receivedBody, sentBody, type Body } from './requestBodies';

const MAX_BODIES_BYTES = 32 * 1024 * 1024;
const READ_AT_ONCE = 8;
const MASKS = /\[(?:withheld|redacted)\]/g;
const NOT_ASKED: Body = { reason: 'Bodies were left out of this export.' };
const NO_ROOM: Body = { reason: 'The body was left out: the export already holds 32 MiB of bodies.' };

export interface HarChoices {
  ids: number[];
  withBodies: boolean;
  withCredentials: boolean;
}

/** The requests as a HAR 1.2 file, which says in its own comment what it holds. */
export async function writeHar(turn: Turn, { ids, withBodies, withCredentials }: HarChoices): Promise<string> {
  const { requests } = turn.tab.network;
  const { session } = turn.tab;
  const asked = [...new Set(ids)].flatMap((id) => requests.get(id) ?? []);
  const entries = asked.filter(({ startedAt }) => withCredentials || !session.control.wasHeldAt(turn.tab, startedAt));
  const replacer = masking((text) =>
    withCredentials ? session.secrets.mask(text) : maskPasswords(session, session.control.typed.mask(text)),
  );
  let room = MAX_BODIES_BYTES;
  const ifRoom = async (read: () => Promise<Body>): Promise<Body> => {
    if (!withBodies) return NOT_ASKED;
    const body = room > 0 ? await read() : NO_ROOM;
    if ('content' in body) room -= Buffer.byteLength(body.content);
    return 'content' in body && room < 0 ? NO_ROOM : body;
  };
  const exchangeOf = async (entry: RequestEntry): Promise<Exchange> => ({
    entry,
    sent: await ifRoom(() => sentBody(turn, entry)),
    received: await ifRoom(() => receivedBody(turn, entry)),
  });

  // Written entry by entry, so that the thread is never held for the whole file.
  const written: string[] = [];
  for (let start = 0; start < entries.length; start += READ_AT_ONCE) {
    const exchanges = await Promise.all(entries.slice(start, start + READ_AT_ONCE).map(exchangeOf));
    const texts = exchanges.map((exchange) => JSON.stringify(harEntry(exchange, withCredentials), replacer));
    written.push(...(withCredentials ? texts : texts.map((text) => redacted(session, text))));
    await turn.run(() => new Promise(setImmediate));
  }
  const comment = [
    `Cookies and credential headers are ${withCredentials ? 'included' : 'left out'}.`,
    `Bodies are ${withBodies ? 'included' : 'left out'}.`,
    ...(entries.length < asked.length ? ['Requests made while a person held the tab are left out.'] : []),
    ...(requests.dropped > 0 ? [`The tab's log had dropped its oldest ${requests.dropped} requests.`] : []),
  ].join(' ');
  const creator = JSON.stringify({ name: 'Tiller', version: VERSION });
  const head = `"version":"1.2","creator":${creator},"comment":${JSON.stringify(comment)}`;
  return `{"log":{${head},"entries":[\n${written.join(',\n')}\n]}}\n`;
}

/** A saved file is a log that an agent may read. */
function masking(mask: (text: string) => string): (name: string, value: unknown) => unknown {
  return (name, value) => {
    if (typeof value !== 'string' || name === 'startedDateTime') return value;
    return asUri(name, mask(value));
  };
}

/** Redacted as data, where a header's or a parameter's name tells what its value is. */
function redacted({ redactor }: Session, entry: string): string {
  return JSON.stringify(redactor.value(JSON.parse(entry)), asUri);
}

function asUri(name: string, value: unknown): unknown {
  return name === 'url' && typeof value === 'string' ? value.replace(MASKS, encodeURIComponent) : value;
}
