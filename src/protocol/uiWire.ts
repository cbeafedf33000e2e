import type { ToUi } from './uiMessages';

export const MAX_PICTURE_SIDE = 16_384;
export const MAX_PASTE_CHARS = 1_000_000;
export const MAX_PASTE_IMAGE_BYTES = 10_000_000;
/** The largest message from a UI is a paste: text, markup and an image. JSON may take six bytes for a character. */
export const MAX_MESSAGE_BYTES = MAX_PASTE_CHARS * 12 + MAX_PASTE_IMAGE_BYTES * 2;

export const MAX_UPLOAD_BYTES = 100_000_000;
export const TOO_MUCH_TO_UPLOAD = `The live view sends at most ${MAX_UPLOAD_BYTES / 1e6} MB at once. Choose fewer or smaller files.`;

export const DASHBOARD_PATH = '/dashboard';
export const DASHBOARD_SOCKET_PATH = `${DASHBOARD_PATH}/socket`;
export const DASHBOARD_ACCESS_PATH = `${DASHBOARD_PATH}/access`;

const NEWLINE = 0x0a;

/** On a socket a message is JSON text. A frame is binary: a line of JSON, then the picture. */
export function encodeToUi(message: ToUi): string | Uint8Array {
  if (message.type !== 'frame') return JSON.stringify(message);
  const head = new TextEncoder().encode(`${JSON.stringify({ ...message, jpeg: undefined })}\n`);
  const bytes = new Uint8Array(head.length + message.jpeg.length);
  bytes.set(head);
  bytes.set(message.jpeg, head.length);
  return bytes;
}

export function decodeToUi(data: string | ArrayBuffer): ToUi {
  // The runtime that served the UI also wrote the message, so both casts hold.
  if (typeof data === 'string') return JSON.parse(data) as ToUi;
  const bytes = new Uint8Array(data);
  const headEnd = bytes.indexOf(NEWLINE);
  const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, headEnd))) as Extract<ToUi, { type: 'frame' }>;
  return { ...head, jpeg: bytes.subarray(headEnd + 1) };
}

export const SOCKET_PROTOCOL = 'tiller';

/** A page cannot set a socket's headers, so the token travels as a second subprotocol, in characters that one allows. */
export function socketProtocols(token: string): string[] {
  const hex = Array.from(new TextEncoder().encode(token), (byte) => byte.toString(16).padStart(2, '0'));
  return [SOCKET_PROTOCOL, `token.${hex.join('')}`];
}
