import type { ShownFile } from '../../protocol/extractApi';

/** How the browser shows a document that is no HTML. */
export function shownFile(): ShownFile {
  if (document.getElementById('webkit-xml-viewer-source-xml')) return { kind: 'altered' };
  if (document.contentType.endsWith('xml') || document.contentType === 'text/html') return { kind: 'page' };
  const text = document.querySelector('body > pre')?.textContent ?? '';
  // Where the server names no charset, Chromium guesses, and never guesses UTF-8.
  const mayBeGuessed = !document.characterSet.startsWith('UTF') && /\P{ASCII}/u.test(text);
  return mayBeGuessed ? { kind: 'altered' } : { kind: 'text', text };
}

/** The bytes of a document whose address is a `blob:` one, or undefined if that has been revoked. */
export async function ownBlob(): Promise<Blob | undefined> {
  const response = await fetch(location.href).catch(() => undefined);
  return response?.blob();
}
