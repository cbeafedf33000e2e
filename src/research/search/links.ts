/** Where a link on a page of results leads. Only the provider can say where an `opaque` one does. */
export type Destination = { kind: 'result' | 'opaque'; url: string } | { kind: 'ad' | 'own' };

const MAX_WRAPPERS = 3;
const MAX_URL_LENGTH = 4000;
/** Providers resell each other's results and ads, so each one's links are known on every page. */
const ENGINE_HOST = /^((www|cn|html|lite)\.)?(bing\.com|duckduckgo\.com|google(\.com?)?\.[a-z]{2,3})$/;
const AD_HOST = /(^|\.)(googleadservices\.com|doubleclick\.net)$/;
const AD_PATH = /^\/(aclick|aclk|y\.js|pagead\/.*)$/;
/** An engine's host also has pages that can be results, such as its terms or a map. */
const OWN_PATH = /^\/((\w+\/)?search|html\/?|lite\/?|preferences|)$/;

export function destinationOf(link: string, pageUrl: string): Destination {
  const { host: pageHost } = new URL(pageUrl);
  let address = link;
  for (let wrappers = 0; wrappers <= MAX_WRAPPERS; wrappers++) {
    const url = URL.parse(address, pageUrl);
    if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL_LENGTH) break;
    if (AD_HOST.test(url.hostname)) return { kind: 'ad' };
    if (url.host !== pageHost && !ENGINE_HOST.test(url.hostname)) return { kind: 'result', url: url.href };
    if (AD_PATH.test(url.pathname)) return { kind: 'ad' };
    const wrapped = wrappedIn(url);
    if (wrapped === undefined) {
      const isOwn = OWN_PATH.test(url.pathname) || (wrappers === 0 && url.host === pageHost);
      return isOwn ? { kind: 'own' } : { kind: 'result', url: url.href };
    }
    if (wrapped.startsWith('/') || /^(?!https?:)[a-z]+:/i.test(wrapped)) break;
    if (!URL.parse(wrapped)) return { kind: 'opaque', url: url.href };
    address = wrapped;
  }
  return { kind: 'own' };
}

/** Undefined for a link that is no wrapper. */
function wrappedIn({ pathname, searchParams }: URL): string | undefined {
  switch (pathname) {
    case '/ck/a': {
      const encoded = /^a1(.+)/.exec(searchParams.get('u') ?? '')?.[1];
      return encoded === undefined ? '' : Buffer.from(encoded, 'base64url').toString();
    }
    case '/l/':
      return searchParams.get('uddg') ?? '';
    case '/url':
    case '/goto':
      return [...searchParams.getAll('url'), ...searchParams.getAll('q')].find(Boolean) ?? '';
    default:
      return undefined;
  }
}
