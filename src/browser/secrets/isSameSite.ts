import { siteOf } from '../../policy/sites';

/** Whether what belongs at `home` stays on its site at this address. Leaving https for http is leaving the site. */
export function isSameSite(home: string, url: URL): boolean {
  const from = URL.parse(home.replace(/^blob:/, ''));
  if (!from || (from.protocol === 'https:' && (url.protocol === 'http:' || url.protocol === 'ws:'))) return false;
  return from.hostname === url.hostname || siteOf(from.hostname) === siteOf(url.hostname);
}
