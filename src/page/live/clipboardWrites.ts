// On Linux the browser also reports a change of the clipboard when text is merely selected. Such a report repeats the
// id of the last one, so the ids are followed for as long as the document lasts.

const writes = new EventTarget();
let lastId: unknown;

/** Hears of each real change of the browser's clipboard. Only a secure page can. */
export function onClipboardWrite(listener: () => void, signal: AbortSignal): void {
  if (!isSecureContext) return;
  navigator.clipboard.addEventListener('clipboardchange', review);
  writes.addEventListener('write', listener, { signal });
}

function review(event: Event): void {
  const id = 'changeId' in event ? event.changeId : undefined;
  const isWrite = lastId === undefined ? getSelection()?.type !== 'Range' : id !== lastId;
  lastId = id;
  if (isWrite) writes.dispatchEvent(new Event('write'));
}
