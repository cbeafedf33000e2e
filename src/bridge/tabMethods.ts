import { STORAGE_REFUSAL, touchesStorage } from '../protocol/personsData';
import { Refusal } from './refusal';
import { requireShowable } from './scope';

export type Params = Record<string, unknown>;

/** A domain that Chromium adds later stays closed until it is listed. */
const OPEN_DOMAINS = new Set(
  `Accessibility Animation Console CSS Debugger DOM DOMDebugger DOMSnapshot Emulation Fetch Input Inspector IO Log
   Network Overlay Page Performance Profiler Runtime WebMCP`.split(/\s+/),
);
const OPEN_METHODS = new Set(['Target.setAutoAttach', 'Memory.getDOMCounters']);
/** These reach the machine's files. */
const CLOSED_METHODS = new Set(['DOM.setFileInputFiles', 'DOM.getFileInfo', 'Page.setDownloadBehavior']);
const TAKE_AN_ADDRESS = new Set(['Page.navigate', 'Network.loadNetworkResource', 'Fetch.continueRequest']);

/** Throws unless the call stays within its tab. */
export function admitTabCall(method: string, params: Params): void {
  if (touchesStorage(method)) throw new Refusal('blocked_by_policy', STORAGE_REFUSAL);
  const isOpen = OPEN_METHODS.has(method) || OPEN_DOMAINS.has(method.split('.')[0] ?? '');
  if (!isOpen || CLOSED_METHODS.has(method)) throw new Refusal('unsupported', `The bridge does not offer ${method}.`);
  if (TAKE_AN_ADDRESS.has(method) && typeof params.url === 'string') requireShowable(params.url);
  if (method === 'Input.dispatchDragEvent' && hasFiles(params.data)) {
    throw new Refusal('unsupported', "The bridge cannot drop files. Upload to the page's file input.");
  }
}

function hasFiles(data: unknown): boolean {
  return typeof data === 'object' && data !== null && 'files' in data && String(data.files) !== '';
}
