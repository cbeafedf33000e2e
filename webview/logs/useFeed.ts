import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FeedSource } from '../../src/protocol/uiMessages';
import type { FeedUpdate, LogRows, LogUpdate, SnapshotUpdate } from '../../src/protocol/uiViews';
import { useClient } from '../context';

// A panel's script starts again each time it is shown, and must not take an earlier run's updates for its own.
let lastFeedId = Date.now();

function useFeed(source: FeedSource, onUpdate: (update: FeedUpdate) => void): void {
  const client = useClient();
  const listener = useRef(onUpdate);
  useLayoutEffect(() => void (listener.current = onUpdate));
  useEffect(() => {
    const id = ++lastFeedId;
    const stopListening = client.onFeed.on((message) => {
      if (message.id !== id) return;
      listener.current(message.update);
      client.send({ type: 'feedShown', id });
    });
    client.send({ type: 'openFeed', id, source });
    return () => {
      stopListening();
      client.send({ type: 'closeFeed', id });
    };
  }, [client, JSON.stringify(source)]);
}

/** All that a log holds, oldest first. Undefined until it has answered. A component follows one log for life. */
export function useLog<View extends keyof LogRows>(
  source: FeedSource & { view: View },
): LogUpdate<LogRows[View]> | undefined {
  const [log, setLog] = useState<LogUpdate<LogRows[View]>>();
  // The source's view settles the type of its updates, here and below.
  useFeed(source, (update) => setLog((known) => merged(known?.rows ?? [], update as LogUpdate<LogRows[View]>)));
  return log;
}

export function useSnapshot(source: FeedSource & { view: 'snapshot' }): SnapshotUpdate | undefined {
  const [snapshot, setSnapshot] = useState<SnapshotUpdate>();
  useFeed(source, (update) => setSnapshot(update as SnapshotUpdate));
  return snapshot;
}

/** Ids have no gaps, so a row's id says where it goes. */
function merged<Row extends { id: number }>(known: Row[], { rows, dropped }: LogUpdate<Row>): LogUpdate<Row> {
  const all = known.filter(({ id }) => id > dropped);
  for (const row of rows) all[row.id - dropped - 1] = row;
  return { rows: all, dropped };
}
