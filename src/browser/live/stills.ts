import { ignoreCdpError } from '../../cdp/cdpSession';
import type { Tab } from '../tab';
import { within } from '../../protocol/within';

// A screencast has one pixel for each of the viewport's, and giving the browser a denser display changes the layout.
// A screenshot can be denser. It enlarges the view for a moment, in which input could miss a frame, so it is taken
// between calls.

const STILL_LIMIT_MS = 2000;

interface Use {
  calls: number;
  endedAt: number;
  wasEnlarged?: boolean;
  still?: Promise<unknown> | undefined;
}

const uses = new WeakMap<Tab, Use>();

function useOf(tab: Tab): Use {
  const use = uses.get(tab) ?? { calls: 0, endedAt: 0 };
  uses.set(tab, use);
  return use;
}

/** Runs a call's work on a tab while no still is being taken. */
export async function betweenStills<Result>(tab: Tab, work: () => Promise<Result>): Promise<Result> {
  const use = useOf(tab);
  use.calls++;
  try {
    if (use.still) await use.still;
    return await work();
  } finally {
    use.calls--;
    use.endedAt = performance.now();
  }
}

/** From then on, any viewer's screencast may hold frames of the enlarged view. */
export function wasEnlarged(tab: Tab): boolean {
  return useOf(tab).wasEnlarged ?? false;
}

/** How long no call has used the tab. */
export function restedMs(tab: Tab): number {
  const { calls, endedAt } = useOf(tab);
  return calls > 0 ? 0 : performance.now() - endedAt;
}

export function hasRested(tab: Tab, restMs: number): boolean {
  const { calls, endedAt, still } = useOf(tab);
  const isHeldUp = tab.dialog !== undefined || tab.load.pending !== undefined || tab.pauses.size > 0;
  return calls === 0 && !still && performance.now() - endedAt >= restMs && !isHeldUp;
}

/** A JPEG, in base64, of what the screencast shows, `width` pixels wide. Ask `hasRested` first. */
export function takeStill(tab: Tab, width: number): Promise<string | undefined> {
  const use = useOf(tab);
  const still = within(STILL_LIMIT_MS, shoot(tab, width).catch(ignoreCdpError)).finally(() => (use.still = undefined));
  use.still = still;
  use.wasEnlarged = true;
  return still;
}

async function shoot({ cdp, emulation, session }: Tab, width: number): Promise<string | undefined> {
  const { viewport, settings } = emulation;
  if (!viewport) return undefined;
  const { pageX, pageY, scale: pageScale } = (await cdp.send('Page.getLayoutMetrics')).cssVisualViewport;
  const shown = { x: pageX, y: pageY, width: viewport.width / pageScale, height: viewport.height / pageScale };
  const clip = { ...shown, scale: width / shown.width / (settings.device?.deviceScaleFactor ?? 1) };
  const quality = session.options.pictureQuality;
  return (await cdp.send('Page.captureScreenshot', { format: 'jpeg', quality, clip })).data;
}
