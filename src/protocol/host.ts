import type { ServerGrants } from './serverGrants';
import type { Vault } from './vault';

/** Holds the `windowId` of the editor window that a terminal belongs to. */
export const WINDOW_VARIABLE = 'TILLER_WINDOW';

export type LogFields = Record<string, string | number | boolean | undefined>;

/** Structured logging. Fields never hold tokens, typed values or page text. */
export interface Logger {
  debug(message: string, fields?: LogFields): void;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  error(message: string, fields?: LogFields): void;
}

/** All that differs between the editor and the command line. */
export interface Host {
  readonly log: Logger;
  /** The folder that holds the built bundles. */
  readonly assetsDir: string;
  /** Names an editor window to its own terminals, over reloads too. */
  readonly windowId?: string | undefined;
  /** It brings an agent's request to the person's notice, whether or not a view is open. */
  readonly notifiesPerson?: boolean;
  /** Without one, no `{{secret:NAME}}` can be entered. */
  readonly vault?: Vault;
  /** The folders that files may be uploaded from and saved to. Read at each use, because they can change. */
  roots(): readonly string[];
  /** Its own way to ask about local servers, and to keep the answers. */
  readonly serverGrants?: ServerGrants | undefined;
}
