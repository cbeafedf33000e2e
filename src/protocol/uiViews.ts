import type { AuditEntry } from './audit';
import type { ErrorCode } from './errors';
import type { SourcePlace } from './sourcePlace';
import type { Failure } from './uiMessages';

// What the Snapshot, Network, Console, Activity and Audit views show. Times are milliseconds since 1970.

/** `default` is what `browser_snapshot` gives with no input. */
export const SNAPSHOT_SCOPES = ['default', 'whole', 'interactive'] as const;
export type SnapshotScope = (typeof SNAPSHOT_SCOPES)[number];

/** Which line of which frame's document a snapshot's line is. */
export interface LinePlace {
  frame: string;
  line: number;
}

/** Something to mark in the live picture: a ref's element, or a line. */
export type Spot = string | LinePlace;

export interface SnapshotLine {
  text: string;
  /** Absent from the lines that are Tiller's own words. */
  place?: LinePlace | undefined;
}

export interface SnapshotPreview {
  lines: SnapshotLine[];
  /** The page is longer than the budget. */
  isPartial: boolean;
}

export interface RequestRow {
  id: number;
  method: string;
  url: string;
  type: string;
  state: 'pending' | 'answered' | 'cancelled' | 'failed' | 'refused';
  status?: number | undefined;
  /** Why it failed, or why policy refused it. */
  reason?: string | undefined;
  servedBy?: string | undefined;
  bytes: number;
  startedAt: number;
  /** Until the reply's headers. */
  waitMs?: number | undefined;
  durationMs?: number | undefined;
  /** Of a WebSocket or an event stream. */
  messageCount?: number | undefined;
}

export interface Header {
  name: string;
  value: string;
}

export type BodyView =
  | { kind: 'text'; text: string; omittedChars: number }
  | { kind: 'binary'; bytes: number }
  | { kind: 'absent'; reason: string };

export interface StackLine {
  name: string;
  /** An address, with line and column where they are known. */
  position: string;
  /** Where that was written, or the same position if it leads nowhere. */
  place: SourcePlace;
}

/** How long each part of a request took. A part that did not happen is absent. */
export type Phases = Partial<Record<'blocked' | 'dns' | 'connect' | 'ssl' | 'send' | 'wait' | 'receive', number>>;

export interface RequestSide {
  headers: Header[];
  /** Cookies that the browser withheld or refused, each with its reason. */
  blockedCookies: string[];
  body: BodyView;
}

export interface RequestDetails {
  url: string;
  statusText: string;
  protocol?: string | undefined;
  initiator: string;
  stack: StackLine[];
  request: RequestSide;
  response: RequestSide;
  phases: Phases;
  messages?: { kept: { id: number; direction: 'sent' | 'received'; at: number; text: string }[]; dropped: number };
}

export interface MessageRow {
  id: number;
  level: 'debug' | 'info' | 'warning' | 'error';
  text: string;
  at: number;
  position?: string | undefined;
  /** The innermost line of the app's own code, once it is known. */
  place?: SourcePlace | undefined;
}

export interface MessageDetails {
  source: 'console' | 'exception' | 'browser';
  text: string;
  url?: string | undefined;
  stack: StackLine[];
  errorStack?: string | undefined;
  /** The same as frames, where they lead to a source. */
  errorFrames?: StackLine[] | undefined;
}

export interface CallRow {
  readonly id: number;
  readonly caller: string;
  readonly command: string;
  readonly title: string;
  readonly startedAt: number;
  /** What was asked: one line, or one for each step. */
  asked: string[];
  session?: string;
  tab?: string;
  /** Absent while the call runs. */
  outcome?: 'ok' | ErrorCode;
  durationMs?: number;
  /** What came of it, in a few words. */
  summary: string;
  /** The changed lines and the events behind the summary. */
  changes: string[];
}

export interface AuditRow extends AuditEntry {
  id: number;
}

export interface LogRows {
  network: RequestRow;
  console: MessageRow;
  activity: CallRow;
  audit: AuditRow;
}

export interface LogUpdate<Row> {
  /** Those that are new or have changed. */
  rows: Row[];
  /** How many of the oldest the log no longer has. Ids count from 1. */
  dropped: number;
}

export type SnapshotUpdate = { preview: SnapshotPreview } | { failure: Failure };

export type FeedUpdate = LogUpdate<LogRows[keyof LogRows]> | SnapshotUpdate;
