import type { HeaderMap } from '../inspect/requestEntry';

export interface Size {
  width: number;
  height: number;
}

export interface Device {
  name: string;
  userAgent: string;
  viewport: Size;
  screen?: Size | undefined;
  deviceScaleFactor: number;
  isMobile: boolean;
  hasTouch: boolean;
}

export interface Credentials {
  username: string;
  password: string;
  /** The folders from which a Basic challenge has come. Requests within them carry the credentials unasked. */
  basicFolders?: string[];
}

/** What goes with requests to one origin, and to no other. */
export interface OriginAccess {
  headers?: HeaderMap | undefined;
  credentials?: Credentials | undefined;
}

/** What a tab pretends. Whatever is not set is the browser's own. */
export interface Settings {
  readonly device?: Device | undefined;
  /** It takes the place of the device's. */
  readonly viewport?: Size | undefined;
  readonly locale?: string | undefined;
  readonly timezone?: string | undefined;
  readonly offline?: boolean | undefined;
  readonly media?: 'screen' | 'print' | undefined;
  readonly colorScheme?: 'light' | 'dark' | undefined;
  readonly reducedMotion?: boolean | undefined;
  readonly access?: ReadonlyMap<string, OriginAccess> | undefined;
}
