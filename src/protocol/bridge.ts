// Between Tiller and its browser extension. After the greeting, both speak CDP.

/** It follows from the key in the extension's manifest. */
export const BRIDGE_ID = 'ngablbfgpbnaofciokpemcegddamekae';
export const BRIDGE_PATH = '/bridge';
export const BRIDGE_VERSION = 1;
/** The code with which either side closes for a cause that the person has to mend. The reason is for them to read. */
export const REFUSED_CLOSE_CODE = 4000;

/** The token itself is never sent. Each side proves that it has it, Tiller first, by an HMAC of this text. */
export function textToSign(signer: 'tiller' | 'bridge', bridgeNonce: string, tillerNonce: string): string {
  return [signer, bridgeNonce, tillerNonce].join(' ');
}

export interface BridgeHello {
  version: number;
  nonce: string;
}

export interface TillerHello {
  nonce: string;
  proof: string;
  /** How often Tiller sends something. A longer silence means that the socket is half open. */
  heartbeatMs: number;
}

export interface BridgeProof {
  proof: string;
  /** The same for one browser profile, over restarts. */
  instanceId: string;
  product: string;
  profileName: string;
}

/** A tab of the person's browser, which an agent may be able to take. */
export interface PersonsTab {
  targetId: string;
  title: string;
  url: string;
  /** It is in front in its window. Undefined where the browser does not tell. */
  isInUse: boolean | undefined;
  /** It is in front in the window that was used last. */
  isFocused: boolean;
  /** The person has picked it for agents. */
  isGiven: boolean;
}

export const BRIDGE_METHODS = {
  /** Gives `{ tabs: PersonsTab[] }`. */
  listTabs: 'Tiller.listTabs',
  /** Takes `{ targetId, name }`. With no name, the tab leaves its group. */
  groupTab: 'Tiller.groupTab',
  heartbeat: 'Tiller.heartbeat',
} as const;

export function pairingCode(origin: string, token: string): string {
  return `${origin.replace(/^http/, 'ws')}${BRIDGE_PATH}#${token}`;
}

export function parsePairingCode(code: string): { url: string; token: string } | undefined {
  const [, url, token] = new RegExp(`(wss?://[^\\s#/]+${BRIDGE_PATH})#(\\w{32,})`).exec(code) ?? [];
  return url && token ? { url, token } : undefined;
}
