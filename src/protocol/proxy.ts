export const PROXY_MODES = ['auto', 'rendered', 'raw', 'fetch'] as const;
export const PROXY_WAITS = ['load', 'domcontentloaded', 'networkidle', 'none'] as const;
export const TAB_COOKIE = 'tiller_tab';
/** In place of a tab's id. */
export const NEW_TAB = 'new';
export const MAX_PROXY_REQUEST_BYTES = 10 * 1024 * 1024;
export const MAX_PROXY_REPLY_BYTES = 50 * 1024 * 1024;

/** `HOST Name: value`, and `HOST name=value`. */
export const SEEDED_HEADER = /^(\S+)\s+([\w!#$%&'*+.^`|~-]+)\s*:\s*([\t\x20-\x7e]*)$/;
export const SEEDED_COOKIE = /^(\S+)\s+([^\s=;]+)=([^;\p{Cc}]*)$/u;

/** The structured fields of the proxy command's reply. */
export interface ProxyReply {
  status: number;
  headers: [string, string][];
  base64: string;
  finalUrl: string;
  /** Among all sessions. */
  tabId: string;
}
