import { useRef, useState } from 'preact/hooks';
import { hasCode } from '../../../src/protocol/errors';
import type { PanelInput, TabKey } from '../../../src/protocol/uiCommands';
import type { PointedElement } from '../../../src/protocol/uiElements';
import { useClient } from '../../context';

/** Says where to point, given what is pointed at by then. Undefined stays there. */
type Aim = (last: PointedElement | undefined) => PanelInput<'panel_point_at'>['at'] | undefined;

interface Pointing {
  pointed: PointedElement | undefined;
  /** One that `isPassing` is dropped if another comes before its turn, as a pointer's moves do. */
  pointAt: (aim: Aim, options?: { isPassing: boolean }) => Promise<PointedElement | undefined>;
}

/** Asks the page one question at a time, so that its answers keep the order of the person's moves. */
export function usePointing(target: TabKey): Pointing {
  const client = useClient();
  const [pointed, setPointed] = useState<PointedElement>();
  const queue = useRef({ last: Promise.resolve<PointedElement | undefined>(undefined), count: 0 }).current;
  const pointAt: Pointing['pointAt'] = (aim, options) => {
    const number = ++queue.count;
    queue.last = queue.last.then(async (last) => {
      const at = options?.isPassing && number < queue.count ? undefined : aim(last);
      if (!at) return last;
      const found = await client.call('panel_point_at', { ...target, at }).catch((error: unknown) => {
        if (!hasCode(error, 'cancelled', 'timeout', 'tab_gone', 'session_gone')) reportError(error);
      });
      setPointed(found?.element);
      return found?.element;
    });
    return queue.last;
  };
  return { pointed, pointAt };
}
