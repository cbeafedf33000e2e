import { TillerError } from '../../protocol/errors';
import { Errands } from '../errands';
import { sendRequest } from '../fetch/sendRequest';
import { headerValue, type HeaderMap } from '../inspect/requestEntry';
import type { Turn } from '../turn';
import { hostOf } from './siteAccess';

const MAX_HOPS = 10;

export interface Fetched {
  status: number;
  headers: HeaderMap;
  bytes: Buffer;
}

/** Gets a file with each hop held to the rules. The browser's own loader follows redirects where nothing sees them. */
export async function fetchHopByHop(turn: Turn, first: URL, maxBytes: number): Promise<Fetched> {
  const errands = await Errands.load(turn.tab.session);
  let url = first;
  for (let hops = 0; hops < MAX_HOPS && /^https?:$/.test(url.protocol); hops++) {
    turn.guard?.access.requireOpen(hostOf(url.href));
    const request = { url, method: 'GET', headers: {}, body: undefined };
    const { entry, body } = await sendRequest(turn, errands, request, maxBytes);
    const { status = 0, headers = {} } = entry.received ?? {};
    if (body) return { status, headers, bytes: body };
    url = new URL(headerValue(headers, 'location') ?? '', entry.url);
  }
  throw new TillerError('network_error', `Could not fetch ${first.href}: its redirects lead to no file.`);
}
