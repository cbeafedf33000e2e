const TRACKING = /^(utm_[a-z_]+|[gdf]b?clid|[gw]braid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi)(=|$)/i;

/** A copy without the parameters that only say where a visitor came from. The others keep their spelling. */
export function withoutTracking(url: URL): URL {
  const copy = new URL(url);
  const parameters = url.search.slice(1).split('&');
  copy.search = parameters.filter((parameter) => !TRACKING.test(parameter)).join('&');
  return copy;
}
