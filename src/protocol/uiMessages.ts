import * as z from 'zod';
import type { Card } from './approvals';
import type { ErrorCode } from './errors';
import type { ServerQuestion } from './serverGrants';
import type { SourcePlace } from './sourcePlace';
import type { StopState } from './stop';
import { tabKeySchema, type TabKey } from './uiCommands';
import type { ControlView } from './uiControl';
import { personInputSchema } from './uiInput';
import { pictureSizeSchema, type LiveEvent, type ScreenView } from './uiLive';
import { SNAPSHOT_SCOPES, type FeedUpdate } from './uiViews';

export interface DialogView {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
  defaultPrompt: string;
}

/** Why the tab shows the browser's error page. */
export interface RefusalView {
  message: string;
  /** The `host:port` of a local server that a reload would ask about. */
  askableServer?: string | undefined;
}

export interface TabView {
  id: string;
  url: string;
  title: string;
  isLoading: boolean;
  /** A debugger has stopped its script. */
  isPaused: boolean;
  screen: ScreenView;
  dialog?: DialogView | undefined;
  refusal?: RefusalView | undefined;
  control: ControlView;
}

export interface SessionView {
  id: string;
  createdBy: string;
  profile?: string | undefined;
  tabs: TabView[];
}

export interface HistoryView {
  canGoBack: boolean;
  canGoForward: boolean;
}

/** All that one UI shows, but for the picture. */
export interface BrowserView {
  sessions: SessionView[];
  watched?: (TabKey & HistoryView) | undefined;
  /** The view moves to whichever tab an agent opens or uses. */
  isFollowing: boolean;
  /** Present while agents are stopped. */
  stop?: StopState | undefined;
  /** The steps that wait for the person, oldest first. */
  cards: Card[];
  /** The questions about local servers, oldest first. None where the editor asks them. */
  serverQuestions: ServerQuestion[];
}

export interface Frame extends TabKey {
  jpeg: Uint8Array<ArrayBuffer>;
  /** How much of the page it shows, in CSS pixels, which need not be the picture's own. */
  width: number;
  height: number;
}

export interface Failure {
  code: ErrorCode;
  message: string;
}

/** From the runtime, or from the editor around it, to the UI. */
export type ToUi =
  | { type: 'view'; view: BrowserView }
  | ({ type: 'frame' } & Frame)
  | { type: 'live'; target: TabKey; event: LiveEvent }
  | { type: 'feed'; id: number; update: FeedUpdate }
  | { type: 'reply'; id: number; data?: unknown; failure?: Failure }
  /** Something that the person did has failed, and there is no call to answer. */
  | { type: 'problem'; failure: Failure }
  /** The person asked for this address outside the UI. */
  | { type: 'open'; url: string }
  /** The person asked outside the UI to pick an element. */
  | { type: 'pickElement' }
  /** There is no runtime to talk to. */
  | { type: 'unavailable'; reason: string }
  /** There is a new runtime, which knows nothing of this UI. */
  | { type: 'reconnect' };

const feedSourceSchema = z.discriminatedUnion('view', [
  z.strictObject({ view: z.literal('snapshot'), target: tabKeySchema, scope: z.enum(SNAPSHOT_SCOPES) }),
  z.strictObject({ view: z.enum(['network', 'console']), target: tabKeySchema }),
  z.strictObject({ view: z.literal('activity') }),
  z.strictObject({ view: z.literal('audit') }),
]);

/** What a view wants to be kept up to date with. */
export type FeedSource = z.output<typeof feedSourceSchema>;

/** From the UI to the editor around it, which asks where to save the file. */
export interface SaveRequest {
  type: 'save';
  name: string;
  text: string;
}

/** From the UI to the editor around it, which shows that line. */
export interface OpenSourceRequest {
  type: 'openSource';
  place: SourcePlace;
}

/** From the UI to the runtime. */
export const fromUiSchema = z.discriminatedUnion('type', [
  /** The UI has started, or started again, and knows nothing. */
  z.strictObject({ type: z.literal('ready') }),
  z.strictObject({ type: z.literal('visible'), isVisible: z.boolean() }),
  z.strictObject({ type: z.literal('watch'), target: tabKeySchema }),
  z.strictObject({ type: z.literal('follow'), isFollowing: z.boolean() }),
  /** Without a size the UI shows no picture, and gets no frames. */
  z.strictObject({ type: z.literal('picture'), size: pictureSizeSchema.optional() }),
  /** Asks for the next frame. */
  z.strictObject({ type: z.literal('frameShown') }),
  z.strictObject({ type: z.literal('input'), target: tabKeySchema, event: personInputSchema }),
  /** A UI has one feed, so this ends the last. */
  z.strictObject({ type: z.literal('openFeed'), id: z.int(), source: feedSourceSchema }),
  /** Asks for the feed's next update. */
  z.strictObject({ type: z.literal('feedShown'), id: z.int() }),
  z.strictObject({ type: z.literal('closeFeed'), id: z.int() }),
  z.strictObject({ type: z.literal('call'), id: z.int(), command: z.string(), input: z.unknown() }),
]);

export type FromUi = z.output<typeof fromUiSchema>;
