import type { Copied } from '../../../src/protocol/liveApi';
import { MAX_PASTE_CHARS, MAX_PASTE_IMAGE_BYTES } from '../../../src/protocol/uiWire';
import { toBase64 } from '../../../src/protocol/toBase64';
import type { Surface } from './surface';

export function forwardPaste({ keys, send, onProblem, signal }: Surface): void {
  const paste = (event: ClipboardEvent): void => {
    event.preventDefault();
    const data = event.clipboardData;
    if (!data) return;
    const text = data.getData('text/plain');
    const markup = data.getData('text/html');
    // Markup can be many times the size of its text, which does without it.
    const html = markup.length > MAX_PASTE_CHARS ? '' : markup;
    const file = text ? undefined : [...data.files].find(({ type }) => type.startsWith('image/'));
    if (text.length > MAX_PASTE_CHARS) {
      onProblem(`Nothing was pasted: the limit is ${MAX_PASTE_CHARS} characters.`);
    } else if (!file) {
      send({ kind: 'paste', text, html });
    } else if (file.size > MAX_PASTE_IMAGE_BYTES) {
      onProblem(
        `Nothing was pasted: the limit for an image is ${MAX_PASTE_IMAGE_BYTES / 1e6} MB. Drop it on the page.`,
      );
    } else {
      void toBase64(file).then((base64) => send({ kind: 'paste', text, html, image: { type: file.type, base64 } }));
    }
  };
  keys.addEventListener('paste', paste, { signal });
}

/** Returns false if the browser wants a fresh click or key for it. */
export function writeClipboard({ text, html }: Copied): boolean {
  let isWritten = false;
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
    if (html) event.clipboardData?.setData('text/html', html);
    isWritten = true;
  };
  document.addEventListener('copy', fill);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- A dashboard on plain http has no navigator.clipboard.
  document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return isWritten;
}
