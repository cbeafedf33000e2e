import { headerValue, type RequestEntry } from './inspect/requestEntry';

/** A body that is streamed may follow its headers by a long way. */
const STREAMED_PATIENCE_MS = 1000;
/** A server that states a length has the whole body at hand. */
const SIZED_PATIENCE_MS = 150;
/** A body this small comes with its headers, so a page that reads it has it within a frame. */
const SMALL_BODY_BYTES = 4096;
const SMALL_PATIENCE_MS = 15;
/** A module loader goes on from one script to the next by timers. */
const MODULE_PATIENCE_MS = 60;
/** The page hears of a reply a little before Tiller does. */
const LEAD_MS = 10;

/**
 * Whether a request may still bring the page something. One whose body the page never reads ends late or never,
 * and nothing tells it from one whose body is slow. So a quiet one counts as done after a while.
 */
export function isArriving(request: RequestEntry, pageQuietMs: number): boolean {
  const { startedAt, durationMs, lastHeardAt, responseHeaders } = request;
  if (durationMs !== undefined) {
    const isModule = request.type === 'Script' && request.initiator.type === 'script' && request.status === 200;
    return isModule && Date.now() - (startedAt + durationMs) < MODULE_PATIENCE_MS;
  }
  if (lastHeardAt === undefined) return true;
  const silentMs = Date.now() - lastHeardAt;
  const length = headerValue(responseHeaders, 'content-length');
  if (length === undefined) return silentMs < STREAMED_PATIENCE_MS;
  const hasPageReacted = pageQuietMs <= silentMs + LEAD_MS;
  return silentMs < (hasPageReacted && Number(length) <= SMALL_BODY_BYTES ? SMALL_PATIENCE_MS : SIZED_PATIENCE_MS);
}
