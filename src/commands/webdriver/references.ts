import type { Protocol } from 'devtools-protocol';
import type { PageDocument } from '../../browser/pageDocument';
import type { Tab } from '../../browser/tab';
import { wholeIdOf } from '../../browser/wholeTabIds';
import { webDriverError } from '../../protocol/webdriver';

export const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';
export const SHADOW_KEY = 'shadow-6066-11e4-a52e-4f735466cecf';
const WINDOW_KEY = 'window-fcc6-11e5-b4f8-330a88ab9d7f';
const FRAME_KEY = 'frame-075b-4da1-b6ba-e579c2d3230a';
const FRAGMENT_NODE = 11;

// An id names the frame, its document and Chromium's own number for the node, so nothing has to be kept for it.

const documentNumbers = new WeakMap<PageDocument, number>();
let lastDocumentNumber = 0;

function numberOf(document: PageDocument): number {
  const number = documentNumbers.get(document) ?? ++lastDocumentNumber;
  documentNumbers.set(document, number);
  return number;
}

export function nodeReference(document: PageDocument, backendNodeId: number, key = ELEMENT_KEY): object {
  return { [key]: `${document.frameId}.${numberOf(document)}.${backendNodeId}` };
}

export function referenceTo(tab: Tab, document: PageDocument, live: Protocol.Runtime.DeepSerializedValue): object {
  // The type settles the fields.
  const {
    backendNodeId = 0,
    nodeType,
    context,
  } = live.value as { backendNodeId?: number; nodeType?: number; context?: string };
  if (live.type === 'node') {
    return nodeReference(document, backendNodeId, nodeType === FRAGMENT_NODE ? SHADOW_KEY : ELEMENT_KEY);
  }
  const window = tab.session.tabs.find(({ targetId }) => targetId === context);
  return window ? { [WINDOW_KEY]: wholeIdOf(window) } : { [FRAME_KEY]: context };
}

export function isNodeReference(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && (ELEMENT_KEY in value || SHADOW_KEY in value);
}

export function backendNodeIdIn(document: PageDocument, reference: Record<string, unknown>): number {
  const isShadow = SHADOW_KEY in reference;
  const [frameId, number, backendNodeId] = String(reference[isShadow ? SHADOW_KEY : ELEMENT_KEY]).split('.');
  if (frameId !== document.frameId || !/^\d{1,9}$/.test(backendNodeId ?? '')) {
    throw webDriverError(isShadow ? 'no such shadow root' : 'no such element', 'It is not of this frame or window.');
  }
  if (Number(number) === numberOf(document)) return Number(backendNodeId);
  throw goneError(reference);
}

export function goneError(reference: object): Error {
  const name = SHADOW_KEY in reference ? 'detached shadow root' : 'stale element reference';
  return webDriverError(name, 'It is no longer in the page. Find it again.');
}
