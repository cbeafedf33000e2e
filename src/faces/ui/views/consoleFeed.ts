import type { ConsoleEntry } from '../../../browser/consoleLog';
import type { Tab } from '../../../browser/tab';
import { messageRow } from '../../../commands/panel/views/messageViews';
import { appPlaces, keyOfTrail, trailOfMessage } from '../../../locate/faults';
import type { SourcePlace } from '../../../protocol/sourcePlace';
import type { MessageRow } from '../../../protocol/uiViews';
import { LogFeed } from './logFeed';

const MAX_TRAILS = 2000;

interface Trace {
  isDone: boolean;
  place?: SourcePlace | undefined;
}

/** The console's rows. Each is sent at once, and again when its line in the workspace is known. */
export function consoleFeed(tab: Tab, report: (error: unknown) => void): LogFeed<ConsoleEntry, MessageRow> {
  const traces = new Map<string, Trace>();
  // One at a time, so that a long log does not hold up an agent.
  let queue = Promise.resolve();
  const traceOf = (entry: ConsoleEntry): Trace => {
    const trail = trailOfMessage(entry);
    const key = keyOfTrail(tab, trail);
    const known = traces.get(key);
    if (known || traces.size >= MAX_TRAILS) return known ?? { isDone: true };
    const trace: Trace = { isDone: false };
    traces.set(key, trace);
    const follow = async (): Promise<void> => {
      [trace.place] = await appPlaces(tab, trail);
    };
    queue = queue
      .then(follow)
      .catch(report)
      .finally(() => (trace.isDone = true));
    return trace;
  };
  const rowOf = (entry: ConsoleEntry): MessageRow => ({ ...messageRow(entry), place: traceOf(entry).place });
  return new LogFeed(tab.console.entries, rowOf, (entry) => !traceOf(entry).isDone);
}
