import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { headerValue, mergeHeaders, type HeaderMap } from '../inspect/requestEntry';
import type { Credentials, OriginAccess } from './settings';

// Credentials that answer a challenge enter the browser's own cache, which every tab shares and nothing can clear.
// So a Basic challenge is declined, and the request starts again with a header. Digest and NTLM leave no such choice.

const MAX_ANSWERED = 1000;
const MAX_FOLDERS = 100;

export type AccessOf = (url: string) => OriginAccess | undefined;
type Paused = Protocol.Fetch.RequestPausedEvent;

/** Lets a paused request go with its origin's headers, for this hop alone. A header with no value is left out. */
export function passRequest(
  cdp: CdpSession,
  paused: Paused,
  accessOf: AccessOf,
  own: HeaderMap = {},
): Promise<unknown> {
  const { requestId, request, responseStatusCode, responseErrorReason } = paused;
  const { headers: extra = {}, credentials } = accessOf(request.url) ?? {};
  if ((responseStatusCode ?? responseErrorReason) !== undefined) return passResponse(cdp, paused, credentials);
  const isKnownBasic = credentials?.basicFolders?.some((folder) => request.url.startsWith(folder));
  const basic: HeaderMap = credentials && isKnownBasic ? { Authorization: basicOf(credentials) } : {};
  const all = mergeHeaders(basic, request.headers, extra, own);
  const headers = Object.entries(all).flatMap(([name, value]) => (value === '' ? [] : [{ name, value }]));
  const interceptResponse = credentials && headerValue(all, 'authorization') === undefined;
  return cdp.send('Fetch.continueRequest', { requestId, headers, interceptResponse });
}

function basicOf({ username, password }: Credentials): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

function passResponse(cdp: CdpSession, paused: Paused, credentials: Credentials | undefined): Promise<unknown> {
  const { requestId, request, responseStatusCode, responseHeaders = [] } = paused;
  const challenges = responseHeaders.filter(({ name }) => name.toLowerCase() === 'www-authenticate');
  const wantsBasic = responseStatusCode === 401 && challenges.some(({ value }) => /^basic\b/i.test(value));
  if (!credentials || !wantsBasic) return cdp.send('Fetch.continueRequest', { requestId });
  credentials.basicFolders = [new URL('.', request.url).href, ...(credentials.basicFolders ?? [])].slice(
    0,
    MAX_FOLDERS,
  );
  const again = [...responseHeaders, { name: 'Location', value: request.url }];
  return cdp.send('Fetch.fulfillRequest', { requestId, responseCode: 307, responseHeaders: again, body: '' });
}

/** Answers a challenge once, so that a wrong password ends in the server's own 401. */
export function answerChallenges(cdp: CdpSession, accessOf: AccessOf): void {
  const answered = new Set<string>();
  cdp.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin, scheme } }) => {
    const mayAnswer = source !== 'Proxy' && scheme.toLowerCase() !== 'basic' && !answered.has(requestId);
    const credentials = mayAnswer ? accessOf(origin)?.credentials : undefined;
    if (answered.size >= MAX_ANSWERED) answered.clear();
    answered.add(requestId);
    const authChallengeResponse: Protocol.Fetch.AuthChallengeResponse = credentials
      ? { response: 'ProvideCredentials', username: credentials.username, password: credentials.password }
      : { response: 'CancelAuth' };
    void cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignoreCdpError);
  });
}
