import type { CdpConnection } from '../cdp/cdpConnection';
import type { SourceName } from '../store/policyFile';

export interface BrowserRequest {
  /** Names the holder of a profile's lock. */
  sessionId: string;
  /** A named profile. Without one, nothing outlives the session. */
  profile?: string;
  headed: boolean;
  /** The session's egress proxy, as Chromium's `--proxy-server` takes it. */
  proxyServer: string;
}

/** `window`: tabs show on the person's screen, so they must open in the background. */
export type Capability = 'window' | 'sandbox';

/** A running browser. It starts with no tab, and stays up when its last tab closes. */
export interface SourcedBrowser {
  readonly connection: CdpConnection;
  readonly capabilities: ReadonlySet<Capability>;
  /** Name and version, such as `Chrome/156.0.8078.73`. */
  readonly product: string;
  /** An owner-only folder for downloads and staged uploads. It is deleted on close. */
  readonly filesDir: string;
  /** Ends the browser and deletes the session's files. Safe to call twice, and after a crash. */
  close(): Promise<void>;
}

/** Where a browser comes from. */
export interface Source {
  /** As the policy file names it. */
  readonly name: SourceName;
  open(request: BrowserRequest): Promise<SourcedBrowser>;
}
