import type { FrameOwner } from '../../browser/pageDocument';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import type { Turn } from '../../browser/turn';
import type { Call } from '../command';
import type { Capabilities } from './capabilities';
import type { InputState } from './inputState';

export interface Timeouts {
  implicit: number;
  pageLoad: number;
  /** Null means no limit. */
  script: number | null;
}

/** One WebDriver session. */
export interface Driver {
  readonly session: Session;
  /** It made the session, which ends with it. Otherwise it has joined another's. */
  readonly ownsSession: boolean;
  readonly tokenName: string;
  readonly capabilities: Capabilities;
  readonly input: InputState;
  /** The files that its client has sent. */
  readonly uploads: Set<string>;
  /** By tab, the last message that it has been given. */
  readonly logCursors: WeakMap<Tab, number>;
  timeouts: Timeouts;
  tab: Tab;
  /** The element of the frame that it is in, and that frame's own id. Undefined at the top. */
  frame: (FrameOwner & { frameId: string }) | undefined;
  /** For the prompt that is open. */
  promptText: string | undefined;
  end(): void;
}

export interface Request {
  readonly call: Call;
  readonly driver: Driver;
  readonly params: Readonly<Record<string, string | undefined>>;
  readonly body: Readonly<Record<string, unknown>>;
}

export interface TabRequest extends Request {
  readonly turn: Turn;
}
