import type { Protocol } from 'devtools-protocol';
import { refuseIfClosed } from '../../browser/approvals/closedContent';
import { CONSOLE_LEVELS, type ConsoleEntry, type ConsoleLevel } from '../../browser/consoleLog';
import type { Errands } from '../../browser/errands';
import { consoleText, showRemote } from '../../browser/inspect/consoleText';
import type { Tab } from '../../browser/tab';
import { ignoreDialogOpen, type Turn } from '../../browser/turn';
import { ignoreCdpError } from '../../cdp/cdpSession';
import { trailOfMessage } from '../../locate/faults';
import { placesOfMessage } from '../../locate/messagePlaces';
import type { ShownValue } from '../../protocol/errandApi';
import { shorten } from '../../protocol/shorten';
import { formatPlace, type SourcePlace } from '../../protocol/sourcePlace';
import type { Reply } from '../command';
import {
  entryOf,
  entryReply,
  includesText,
  listReply,
  positionOf,
  refuseIfHeldAt,
  shortUrl,
  type ListRequest,
} from './listing';
import { stackLines } from './stackLines';

const MAX_LISTED_TEXT = 500;
const MAX_OBJECT_CHARS = 1_000_000;

export function consoleReply(tab: Tab, request: ListRequest & { level?: ConsoleLevel | undefined }): Promise<Reply> {
  const levels = CONSOLE_LEVELS.slice(CONSOLE_LEVELS.indexOf(request.level ?? 'debug'));
  return listReply(tab, request, {
    log: tab.console.entries,
    noun: 'messages',
    timeOf: ({ at }) => at,
    matches: ({ level, text, url, stack }) =>
      levels.includes(level) && includesText(tab, request.find, text, url, stack[0]?.url),
    trailOf: trailOfMessage,
    linesOf: (entries, places) => linesOf(tab, entries, places),
    dataOf,
  });
}

/** One message whole: its stack, and its objects in full if the page still has them. */
export async function messageReply(turn: Turn, errands: Errands, id: number, maxChars?: number): Promise<Reply> {
  const { tab } = turn;
  const entry = entryOf(tab.console.entries, id, 'message');
  refuseIfHeldAt(tab, entry.at, 'message');
  refuseIfClosed(tab, entry, 'message');
  const expanded = await expand(turn, errands, entry).catch(ignoreCdpError).catch(ignoreDialogOpen);
  const { places, errorPlaces } = await placesOfMessage(tab, entry);
  const lines = [`${id} ${labelOf(entry)}: ${entry.text}`, ...stackLines(places)];
  if (entry.url && entry.stack.length === 0) lines.push(`About ${entry.url}`);
  if (errorPlaces) lines.push("The error's own stack:", ...stackLines(errorPlaces));
  else if (entry.errorStack && entry.source !== 'exception') lines.push(`The error's own stack: ${entry.errorStack}`);
  if (expanded) lines.push(`With its objects as they are now: ${expanded}`);
  return entryReply(tab, lines, { message: { ...dataOf(entry), places, errorPlaces } }, maxChars);
}

async function expand(turn: Turn, errands: Errands, { live }: ConsoleEntry): Promise<string | undefined> {
  if (!live) return undefined;
  const shown = new Map<Protocol.Runtime.RemoteObject, string>();
  const functionDeclaration = `function () { return ${errands.source}.showValue(this, ${MAX_OBJECT_CHARS}); }`;
  for (const arg of live.args.filter(({ type, objectId }) => type === 'object' && objectId)) {
    const call = { objectId: arg.objectId, functionDeclaration, returnByValue: true };
    const { result } = await turn.run(() => live.cdp.send('Runtime.callFunctionOn', call));
    // The declaration returns what `showValue` does, unless it throws.
    const value = result.value as ShownValue | undefined;
    if (value) shown.set(arg, value.isTooLarge ? `(longer than ${MAX_OBJECT_CHARS} characters)` : value.text);
  }
  return consoleText(live.args, (arg) => shown.get(arg) ?? showRemote(arg));
}

/** A run of equal messages is one line. */
function linesOf(tab: Tab, entries: ConsoleEntry[], places: Map<ConsoleEntry, SourcePlace>): string[] {
  const runs: { id: number; line: string; count: number; isEarlier: boolean }[] = [];
  for (const entry of entries) {
    const line = lineOf(tab, entry, places.get(entry));
    const isEarlier = entry.at < tab.load.committedAt;
    const last = runs.at(-1);
    if (last?.line === line && last.isEarlier === isEarlier && entry.text.length <= MAX_LISTED_TEXT) last.count++;
    else runs.push({ id: entry.id, line, count: 1, isEarlier });
  }
  return runs.flatMap(({ id, line, count, isEarlier }, index) => [
    `${id} ${line}${count > 1 ? ` ×${count}` : ''}`,
    ...(isEarlier && !runs[index + 1]?.isEarlier ? ['-- The above are from before this page loaded.'] : []),
  ]);
}

function lineOf(tab: Tab, entry: ConsoleEntry, inApp: SourcePlace | undefined): string {
  const frame = entry.stack.find(({ url }) => url);
  const about = entry.url && entry.url !== frame?.url ? shortUrl(tab, entry.url) : undefined;
  const position = inApp ? formatPlace({ ...inApp, code: undefined }) : frame && positionOf(tab, frame);
  const place = about ?? position;
  // Indented, so that a line of a message cannot pass for another message.
  const text = shorten(entry.text, MAX_LISTED_TEXT).replaceAll('\n', '\n  ');
  return `${labelOf(entry)}: ${text}${place ? ` (${place})` : ''}`;
}

function labelOf({ source, level }: ConsoleEntry): string {
  return { console: level, exception: 'exception', browser: `browser ${level}` }[source];
}

function dataOf({ id, source, level, text, at, url, stack, errorStack }: ConsoleEntry): object {
  return { id, source, level, text, at, url, stack, errorStack };
}
