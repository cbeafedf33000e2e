import type { CdpConnection } from '../cdp/cdpConnection';
import type { PersonsTab } from '../protocol/bridge';
import type { Caller } from '../protocol/caller';
import type { SourceName } from '../store/policyFile';

export interface BrowserRequest {
  /** Names the holder of a profile's lock. */
  sessionId: string;
  creator?: Caller;
  /** A named profile. Without one, nothing outlives the session. */
  profile?: string;
  headed: boolean;
  /** Without the logins that the browser has. */
  incognito?: boolean | undefined;
  /** It reads each page once, and closes with its piece of work. */
  isThrowaway?: boolean;
  /** The session's egress proxy, as Chromium's `--proxy-server` takes it. */
  proxyServer: string;
  /** Work for the time that a new browser takes to start. */
  meanwhile?: () => void;
}

export type Capability =
  /** Tabs show on the person's screen, so they must open in the background. */
  | 'window'
  | 'sandbox'
  /** All its traffic passes the session's proxy. */
  | 'proxy'
  /** It can read a file of this machine, given its path. */
  | 'uploads'
  /** Its downloads come to the session's folder. */
  | 'downloads'
  /** Its cookies and site storage may be read and changed. */
  | 'storage'
  /** It has the person's own logins. */
  | 'logins';

export interface OfferedTab extends PersonsTab {
  /** Such as `p3`. */
  id: string;
  /** Another session has it. */
  isLeased: boolean;
}

/** What a session can do about the tabs of a browser that it shares with the person. */
export interface SharedTabs {
  /** The person's tabs that this session does not have. */
  offered(): Promise<OfferedTab[]>;
  /** The one that they are looking at. */
  focusedTargetId(): Promise<string | undefined>;
  /** Makes one a tab of this session. */
  take(tab: OfferedTab, caller: Caller): Promise<void>;
  /** Takes back what the session's creator had when the link to the browser last dropped, the last used first. */
  recover(): Promise<void>;
  /** Starts or renews the caller's lease, and throws if the tab is another's. */
  lease(targetId: string, caller: Caller): void;
  /** The same, and it also throws if the person is using the tab. */
  use(targetId: string, caller: Caller): Promise<void>;
  free(caller: Caller): void;
  /** It was the person's, so it is given back and never closed. */
  isBorrowed(targetId: string): boolean;
  /** With no name, the tab leaves its group. */
  group(targetId: string, name: string | undefined): Promise<void>;
}

/** A running browser. It starts with no tab, and stays up when its last tab closes. */
export interface SourcedBrowser {
  readonly connection: CdpConnection;
  readonly capabilities: ReadonlySet<Capability>;
  /** Name and version, such as `Chrome/156.0.8078.73`. */
  readonly product: string;
  /** Which one it is, where Tiller did not launch it. */
  readonly whereabouts?: string;
  readonly shared?: SharedTabs;
  /** An owner-only folder for downloads and staged uploads. It is deleted on close. */
  readonly filesDir: string;
  /** Ends the browser, or leaves a shared one, and deletes the session's files. Safe to call twice, and after a crash. */
  close(): Promise<void>;
}

/** Where a browser comes from. */
export interface Source {
  /** As the policy file names it. */
  readonly name: SourceName;
  /** Throws if `open` is sure to fail. */
  check?(): Promise<void>;
  open(request: BrowserRequest): Promise<SourcedBrowser>;
}
