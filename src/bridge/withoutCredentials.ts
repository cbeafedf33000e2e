const CREDENTIAL_HEADER = /^(cookie2?|set-cookie2?|(proxy-)?authorization|x-(api-key|auth-token|[cx]srf-token))$/i;
const HEADERS = /^(request|response)?headers$/i;
/** The same headers in another form. */
const RAW_HEADERS = /^(headersText|requestHeadersText|binaryResponseHeaders)$/;
const COOKIE_LISTS = /^(associated|blocked|exempted)Cookies$/;

/** A replacer for `JSON.stringify`, for the messages of the Network and Fetch domains. */
export function withoutCredentials(key: string, value: unknown): unknown {
  if (RAW_HEADERS.test(key)) return undefined;
  if (COOKIE_LISTS.test(key)) return [];
  if (!HEADERS.test(key) || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.filter(({ name }: { name: string }) => !CREDENTIAL_HEADER.test(name));
  return Object.fromEntries(Object.entries(value).filter(([name]) => !CREDENTIAL_HEADER.test(name)));
}

export function carriesHeaders(method: string): boolean {
  return /^(Network|Fetch)\./.test(method);
}
