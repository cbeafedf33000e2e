import { maskAll } from '../browser/actions/filledPasswords';
import { isDataRequest, type RequestEntry } from '../browser/inspect/requestEntry';
import type { Tab } from '../browser/tab';
import { shorten } from '../protocol/shorten';
import { within } from '../protocol/within';

const MAX_LENGTH = 200;
const MAX_BODY_BYTES = 1_000_000;
const READ_CHARACTERS = 20_000;
/** A body follows its headers closely, or is a stream. */
const END_MS = 150;
const READ_MS = 500;
const UNSEEN_MARKUP = /<(style|script)\b[^]*?(<\/\1>|$)|<[^<>]*>/gi;

/** How the server's answer to a failed request for data starts, on one line. Undefined if it says nothing new. */
export async function failedBody(tab: Tab, request: RequestEntry): Promise<string | undefined> {
  const { status = 0, statusText = '', mimeType = '' } = request;
  if (status < 400 || !isDataRequest(request) || request.bodyBytes > MAX_BODY_BYTES) return undefined;
  const content = await within(READ_MS, readBody(tab, request));
  const start = content?.toString().slice(0, READ_CHARACTERS);
  if (!start || /[\0\ufffd]/.test(start.slice(0, MAX_LENGTH))) return undefined;
  // Masked before it is cut, which could split a secret.
  const masked = maskAll(tab.session, start);
  const words = mimeType === 'text/html' ? masked.replace(UNSEEN_MARKUP, ' ') : masked;
  const line = words.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line === '' || line.toLowerCase() === statusText.toLowerCase() ? undefined : shorten(line, MAX_LENGTH);
}

async function readBody({ network }: Tab, request: RequestEntry): Promise<Buffer | string | undefined> {
  const early = await network.bodies.received(request);
  if (early?.length) return early;
  if (request.durationMs !== undefined) return network.bodies.received(request);
  let unsubscribe: (() => void) | undefined;
  const end = new Promise<void>((resolve) => {
    unsubscribe = network.onEnd.on((ended) => {
      if (ended === request) resolve();
    });
  });
  await within(END_MS, end);
  unsubscribe?.();
  return network.bodies.received(request);
}
