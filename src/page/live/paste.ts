import type { Pasted } from '../../protocol/liveApi';
import { focusedElement } from '../flatTree';

// What a person pastes never gets onto the browser's clipboard, where an agent could paste it again.

let paste: { listening: AbortController; isLeftToBrowser: boolean } | undefined;

export function preparePaste(pasted: Pasted): void {
  endPaste();
  const own = { listening: new AbortController(), isLeftToBrowser: false };
  const replace = (event: ClipboardEvent): void => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const init = { clipboardData: transferOf(pasted), bubbles: true, cancelable: true, composed: true };
    own.isLeftToBrowser = (focusedElement() ?? document).dispatchEvent(new ClipboardEvent('paste', init));
  };
  addEventListener('paste', replace, { capture: true, signal: own.listening.signal });
  paste = own;
}

export function endPaste(): boolean {
  const ended = paste;
  paste = undefined;
  ended?.listening.abort();
  return ended?.isLeftToBrowser ?? false;
}

function transferOf({ text, html, image }: Pasted): DataTransfer {
  const transfer = new DataTransfer();
  if (text) transfer.setData('text/plain', text);
  if (html) transfer.setData('text/html', html);
  if (image) {
    const bytes = Uint8Array.from(atob(image.base64), (character) => character.charCodeAt(0));
    transfer.items.add(new File([bytes], image.type.replace('/', '.'), { type: image.type }));
  }
  return transfer;
}
