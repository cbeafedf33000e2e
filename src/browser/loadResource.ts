import { ignoreCdpError } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import { fetchHopByHop } from './approvals/fetchHopByHop';
import type { Turn } from './turn';

export interface Resource {
  bytes: Buffer;
  headers: Record<string, string>;
}

/** The server answered, but not with the resource. */
export class HttpFailure extends TillerError {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(url: URL, status: number, headers: Record<string, string> = {}) {
    super('network_error', `Could not fetch ${url.href}: HTTP ${status}.`);
    this.status = status;
    this.headers = headers;
  }
}

/** Fetches a URL through the browser, so with the session's cookies and under its egress policy, past CORS. */
export async function loadResource(turn: Turn, url: URL, maxBytes: number): Promise<Resource> {
  const { tab, guard } = turn;
  if ((guard && tab.session.isSignedIn) || !tab.session.browser.capabilities.has('proxy')) {
    const { status, headers, bytes } = await fetchHopByHop(turn, url, maxBytes);
    if (status < 200 || status > 299) throw new HttpFailure(url, status, headers);
    return { bytes, headers };
  }
  const options = { disableCache: false, includeCredentials: true };
  const { resource } = await turn.send('Network.loadNetworkResource', {
    frameId: tab.targetId,
    url: url.href,
    options,
  });
  if (!resource.success || !resource.stream) {
    if (resource.httpStatusCode) throw new HttpFailure(url, resource.httpStatusCode, resource.headers);
    const refusal = tab.session.proxy.failureFor(url.href);
    const cause = resource.netErrorName ?? 'no reply';
    throw refusal ?? new TillerError('network_error', `Could not fetch ${url.href}: ${cause}.`);
  }
  return { bytes: await readStream(turn, resource.stream, maxBytes), headers: resource.headers ?? {} };
}

/** Reads a CDP stream to its end, and closes it. */
export async function readStream(turn: Turn, handle: string, maxBytes: number, cdp = turn.tab.cdp): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for (let isAtEnd = false; !isAtEnd;) {
      const { data, base64Encoded, eof } = await turn.run(() => cdp.send('IO.read', { handle }));
      const chunk = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
      size += chunk.length;
      if (size > maxBytes) {
        throw new TillerError('too_large', `The content is larger than the limit of ${maxBytes} bytes.`);
      }
      chunks.push(chunk);
      isAtEnd = eof;
    }
    return Buffer.concat(chunks);
  } finally {
    void cdp.send('IO.close', { handle }).catch(ignoreCdpError);
  }
}
