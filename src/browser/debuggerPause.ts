import type { CdpSession } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import { shorten } from '../protocol/shorten';
import type { Session } from './session';
import type { Tab } from './tab';
import { familyOf } from './tabFamily';

/** A debugger also stops a page for a moment and goes on by itself: to step over library code, or to load a map. */
const PASSING_PAUSE_MS = 300;
const SCRIPT_LOAD_PAUSE_MS = 3000;
const MAX_NAME_LENGTH = 60;

/** A debugger has stopped a page's script. */
export interface Pause {
  /** Empty at a script's top level. */
  readonly functionName: string;
}

/** Lists a debugger's pauses on the tab that they stop, for as long as each lasts. */
export function watchPauses(session: Session, cdp: CdpSession, targetId: string): void {
  let end: (() => void) | undefined;
  const begin = (pause: Pause, patienceMs: number): void => {
    end?.();
    // A worker that is stopped holds up no page.
    const tab = session.tabs.find((each) => each.targetId === targetId || each.documents.hasFrame(targetId));
    if (!tab) return;
    const announce = (): void => {
      tab.pauses.add(pause);
      tab.onChange.emit();
    };
    const timer = setTimeout(announce, patienceMs);
    end = () => {
      clearTimeout(timer);
      if (tab.pauses.delete(pause)) tab.onChange.emit();
    };
  };
  cdp.on('Debugger.paused', ({ callFrames: [frame], reason }) => {
    const patienceMs = reason === 'instrumentation' ? SCRIPT_LOAD_PAUSE_MS : PASSING_PAUSE_MS;
    begin({ functionName: frame?.functionName ?? '' }, patienceMs);
  });
  cdp.on('Debugger.resumed', () => end?.());
  cdp.onDetached.on(() => end?.());
  cdp.on('Runtime.executionContextsCleared', () => end?.());
  // These stop the page, or let it run, with no event to say so. VS Code holds a page like this while it attaches.
  let isAttaching = false;
  cdp.onCall.on((method) => {
    if (method === 'Page.waitForDebugger') {
      isAttaching = true;
      begin({ functionName: '' }, 0);
    } else if (method === 'Debugger.disable' || (method === 'Runtime.runIfWaitingForDebugger' && isAttaching)) {
      isAttaching = false;
      end?.();
    }
  });
}

/** The tab whose pause stops this one: itself, or one that shares its script's thread. */
export function pausedTabOf(tab: Tab): Tab | undefined {
  if (!tab.session.tabs.some(({ pauses }) => pauses.size > 0)) return undefined;
  return [...familyOf(tab)].find(({ pauses }) => pauses.size > 0);
}

export function pausedError({ id, pauses }: Tab): TillerError {
  const [pause] = pauses;
  const name = /^[\w$.]+$/.exec(pause?.functionName ?? '')?.[0];
  const where = name ? `, in ${shorten(name, MAX_NAME_LENGTH)}()` : '';
  const next = 'Try again once it has been continued. browser_inspect still lists its console and requests.';
  return new TillerError('paused', `Tab ${id} is paused in a debugger${where}. ${next}`);
}
