import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';

/** Enough to get from a request, through a client such as axios or ky, to the code that asked for it. */
const DEPTH = 8;

/** Has stacks go on past an `await` or a timer. That slows every promise, so it is only for an app under development. */
export function followAsyncStacks(
  cdp: CdpSession,
  frameId: string,
  isUnderDevelopment: (url: string) => boolean,
): void {
  let depth = 0;
  cdp.on('Page.frameStartedNavigating', (event) => {
    if (event.frameId !== frameId) return;
    const maxDepth = isUnderDevelopment(event.url) ? DEPTH : 0;
    if (maxDepth !== depth) void cdp.send('Runtime.setAsyncCallStackDepth', { maxDepth }).catch(ignoreCdpError);
    depth = maxDepth;
  });
}
