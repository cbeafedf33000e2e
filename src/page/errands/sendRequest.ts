import type { PageRequest, PageResponse } from '../../protocol/errandApi';
import { toBase64 } from '../../protocol/toBase64';

/** Brings back only the body. The network log sees more of the status, the headers and a failure than a script may. */
export async function sendRequest({ url, method, bodyBase64, maxBytes }: PageRequest): Promise<PageResponse> {
  const body = bodyBase64 === undefined ? null : Uint8Array.from(atob(bodyBase64), (byte) => byte.charCodeAt(0));
  try {
    const response = await fetch(url, { method, body, mode: 'same-origin', cache: 'no-store' });
    const reader = response.body?.getReader();
    const chunks: BlobPart[] = [];
    let size = 0;
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      size += read.value.length;
      if (size > maxBytes) return { outcome: 'tooLarge' };
      chunks.push(read.value);
    }
    return { outcome: 'answered', bodyBase64: await toBase64(new Blob(chunks)) };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return { outcome: 'failed' };
  }
}
