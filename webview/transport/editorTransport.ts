import type { ChatRequest } from '../../src/protocol/uiElements';
import type { FromUi, OpenSourceRequest, SaveRequest, ToUi } from '../../src/protocol/uiMessages';
import type { Transport, TransportListener } from './transport';

/** VS Code defines this in a webview, and nowhere else. */
declare const acquireVsCodeApi:
  (() => { postMessage(message: FromUi | SaveRequest | OpenSourceRequest | ChatRequest): void }) | undefined;

/** Undefined outside the editor. */
export function editorTransport(): Transport | undefined {
  if (typeof acquireVsCodeApi !== 'function') return undefined;
  const editor = acquireVsCodeApi();
  let current: TransportListener | undefined;
  window.addEventListener('message', (event: MessageEvent<ToUi>) => {
    if (event.origin === window.origin) current?.onMessage(event.data);
  });
  return {
    connect(listener) {
      current = listener;
      listener.onOpen();
    },
    send: (message) => editor.postMessage(message),
    saveFile: (name, text) => editor.postMessage({ type: 'save', name, text }),
    addToChat: (brief) => editor.postMessage({ type: 'addToChat', brief }),
    openSource: (place) => editor.postMessage({ type: 'openSource', place }),
  };
}
