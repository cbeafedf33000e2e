import { isDevelopmentUrl } from '../../browser/inspect/isDevelopmentUrl';
import type { RequestEntry } from '../../browser/networkLog';
import type { FaultNotice } from '../../browser/notices';
import type { Tab } from '../../browser/tab';
import { tabWithDialog } from '../../browser/turn';
import { failedBody } from '../../locate/failedBody';
import { appPlaces, trailOfMessage, trailOfRequest } from '../../locate/faults';
import { formatPlace, type SourcePlace } from '../../protocol/sourcePlace';

const TRACE_MS = 2000;
/** A dialog stops the page, which may then be unable to hand over a script. */
const TRACE_BESIDE_DIALOG_MS = 200;
/** The line itself may be in a helper that every caller shares, so the first faults name its caller too. */
const FAULTS_WITH_CALLER = 2;
const MAX_PLACES = 5;

/** A fault as programs get it. `id` is for browser_inspect. */
export interface Fault {
  kind: FaultNotice['kind'];
  id: number;
  status?: number | undefined;
  body?: string | undefined;
  places: SourcePlace[];
}

interface FaultEvent {
  text: string;
  fault: Fault;
}

/** Something that happened in a tab, in one line. */
export type TabEvent = string | FaultEvent;

export async function traceFault(tab: Tab, notice: FaultNotice): Promise<Fault> {
  const { kind } = notice;
  const trail = kind === 'failedRequest' ? trailOfRequest(notice.request) : trailOfMessage(notice.entry);
  const tracing = appPlaces(tab, trail, tabWithDialog(tab) ? TRACE_BESIDE_DIALOG_MS : TRACE_MS);
  if (kind !== 'failedRequest') return { kind, id: notice.entry.id, places: (await tracing).slice(0, MAX_PLACES) };
  const { request } = notice;
  const [places, early] = await Promise.all([
    tracing,
    isFirstParty(tab, request) ? failedBody(tab, request) : undefined,
  ]);
  const body = early ?? (places.length > 0 && !isFirstParty(tab, request) ? await failedBody(tab, request) : undefined);
  return { kind, id: request.id, status: request.status, body, places: places.slice(0, MAX_PLACES) };
}

/** Each event as a reply writes it. A line of code is quoted once. */
export function writeEvents(events: readonly TabEvent[]): string[] {
  const quoted = new Set<string>();
  let traced = 0;
  return events.map((event) => {
    if (typeof event === 'string') return event;
    const { body, places } = event.fault;
    if (places.length > 0) traced++;
    const lines = places.slice(0, traced <= FAULTS_WITH_CALLER ? 2 : 1).map((place, index) => {
      const key = `${place.file}:${place.line}`;
      const written = formatPlace(quoted.has(key) ? { ...place, code: undefined } : place);
      quoted.add(key);
      return `  ${index === 0 ? 'at' : 'from'} ${written}`;
    });
    return [body ? `${event.text} ${body}` : event.text, ...lines].join('\n');
  });
}

export function eventData(events: readonly TabEvent[] | undefined): { events?: string[]; faults?: Fault[] } {
  if (!events) return {};
  const faults = events.flatMap((event) => (typeof event === 'string' ? [] : event.fault));
  const texts = events.map((event) => (typeof event === 'string' ? event : event.text));
  return faults.length > 0 ? { events: texts, faults } : { events: texts };
}

/** What an advertiser's server says is of no use. */
function isFirstParty(tab: Tab, { url }: RequestEntry): boolean {
  const origin = URL.parse(tab.url)?.origin;
  return (origin !== undefined && url.startsWith(`${origin}/`)) || isDevelopmentUrl(tab.session, url);
}
