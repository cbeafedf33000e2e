import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/cdpSession';

/** For a tab or a frame that was open before it was attached: plays the events that would have told of its frames. */
export async function catchUp(cdp: CdpSession): Promise<void> {
  const play = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
    const { id: frameId, parentId: parentFrameId } = frame;
    if (parentFrameId) cdp.dispatch({ method: 'Page.frameAttached', params: { frameId, parentFrameId } });
    cdp.dispatch({ method: 'Page.frameNavigated', params: { frame, type: 'Navigation' } });
    childFrames.forEach(play);
  };
  const { frameTree } = await cdp.send('Page.getFrameTree');
  if (frameTree.frame.url === 'about:blank' && !frameTree.childFrames) return;
  play(frameTree);
  // Asked again, Chromium repeats the stages that each frame has reached.
  await cdp.send('Page.setLifecycleEventsEnabled', { enabled: true });
}
