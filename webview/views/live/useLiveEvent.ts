import { useLayoutEffect, useRef } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { LiveEvent } from '../../../src/protocol/uiLive';
import { useClient } from '../../context';

type EventOf<Kind> = Extract<LiveEvent, { kind: Kind }>;

export function useLiveEvent<Kind extends LiveEvent['kind']>(
  { session, tab }: TabKey,
  kind: Kind,
  listener: (event: EventOf<Kind>) => void,
): void {
  const client = useClient();
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const isWanted = (event: LiveEvent): event is EventOf<Kind> => event.kind === kind;
    return client.onLive.on(({ target, event }) => {
      if (target.session === session && target.tab === tab && isWanted(event)) latest.current(event);
    });
  }, [client, session, tab, kind]);
}
