import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';

/** Enough to get from a request, through a client such as axios or ky, to the code that asked for it. */
const DEPTH = 8;

const following = new WeakSet<CdpSession>();

/** Has stacks go on past an `await` or a timer. That slows every promise, so it is only for an app under development. */
export function followAsyncStacks(cdp: CdpSession, frameId: string, isUnderDevelopment: (url: string) => boolean): void {
  cdp.on('Page.frameStartedNavigating', (event) => {
    if (event.frameId !== frameId) return;
    const isWanted = isUnderDevelopment(event.url);
    if (isWanted === following.has(cdp)) return;
    if (isWanted) following.add(cdp);
    else following.delete(cdp);
    restoreAsyncStacks(cdp);
  });
}

/** Turning the debugger off resets the depth. */
export function restoreAsyncStacks(cdp: CdpSession): void {
  void cdp.send('Runtime.setAsyncCallStackDepth', { maxDepth: following.has(cdp) ? DEPTH : 0 }).catch(ignoreCdpError);
}
