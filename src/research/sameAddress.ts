/** Parameters that say how a reader came, and never which page it is. `ref` and `source` often do say that. */
const TRACKING =
  /^(utm_\w+|[gd]clid|gclsrc|[gw]braid|gad_(source|campaignid)|srsltid|_ga|_gl|(fb|ms|tw|tt|y)clk?id|mc_[ce]id|igshid|mkt_tok|_hs(enc|mi)|(pk|mtm)_(campaign|source|medium|kwd|keyword|content)|vero_id|ref_src)(=|$)/i;
/** An app's route, which unlike other fragments chooses the page. */
const ROUTE = /^#(!|\/.)/;

/** A copy without the parameters that only say where a visitor came from. The others keep their spelling. */
export function withoutTracking(url: URL): URL {
  const copy = new URL(url);
  const parameters = url.search.slice(1).split('&');
  copy.search = parameters.filter((parameter) => !TRACKING.test(parameter)).join('&');
  return copy;
}

/** The address of the whole page. */
export function pageAddress(address: string): string {
  const url = withoutTracking(new URL(address));
  if (!ROUTE.test(url.hash)) url.hash = '';
  return url.href;
}

export function siteKey(address: string): string {
  return new URL(address).host.replace(/^www\./, '');
}

/** Equal for the spellings of one page's address. */
export function pageKey(address: string): string {
  const url = new URL(pageAddress(address));
  url.searchParams.sort();
  return siteKey(address) + url.pathname.replace(/\/(index\.html?)?$/, '') + url.search + url.hash;
}
