import { setTimeout as delay } from 'node:timers/promises';
import { ignoreCdpError } from '../../cdp/cdpSession';
import type { Turn } from '../turn';

const LAST_FRAME_LIMIT_MS = 2000;

/** Undefined if the work has not ended in time. */
export async function inTime<Result>(work: Promise<Result>, limitMs: number): Promise<Result | undefined> {
  const done = new AbortController();
  try {
    return await Promise.race([work, delay(limitMs, undefined, { signal: done.signal })]);
  } finally {
    done.abort();
  }
}

/**
 * The viewport as it was last drawn. A screenshot waits for the page to draw again, but a screencast starts with the
 * frame that the browser holds. It gets a CDP session of its own, so that the live view's screencast goes on.
 */
export async function lastFrame(turn: Turn, format: 'jpeg' | 'png', quality: number): Promise<string | undefined> {
  const { session, targetId } = turn.tab;
  const { sessionId } = await session.root.send('Target.attachToTarget', { targetId, flatten: true });
  try {
    const cdp = session.browser.connection.session(sessionId);
    if (!cdp) return undefined;
    const frame = new Promise<string>((resolve) => cdp.on('Page.screencastFrame', ({ data }) => resolve(data)));
    void cdp.send('Page.startScreencast', { format, quality }).catch(ignoreCdpError);
    return await inTime(frame, LAST_FRAME_LIMIT_MS);
  } finally {
    void session.root.send('Target.detachFromTarget', { sessionId }).catch(ignoreCdpError);
  }
}
