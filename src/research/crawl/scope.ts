import type { SkipReason } from '../../protocol/crawl';
import { matchesPattern } from './patterns';
import type { CrawlPlan } from './plan';

/** These have no text, so the server is spared the request. */
const NO_PAGE =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|webm|mov|avi|ogg|wav|flac|woff2?|ttf|otf|zip|t?gz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|whl|jar|vsix|wasm|epub|(doc|xls|ppt)x?)$/i;

/** Which addresses belong to a crawl. */
export class Scope {
  /** The first page may move it. */
  origin: string;
  readonly #plan: CrawlPlan;

  constructor(plan: CrawlPlan) {
    this.#plan = plan;
    this.origin = plan.url.origin;
  }

  objectionTo(url: URL): SkipReason | undefined {
    const { include, exclude } = this.#plan;
    if (!this.reaches(url)) return 'origin';
    const matches = (pattern: string): boolean => matchesPattern(url, pattern);
    if (exclude.some(matches) || (include.length > 0 && !include.some(matches))) return 'pattern';
    return NO_PAGE.test(url.pathname) ? 'file' : undefined;
  }

  reaches(url: URL): boolean {
    return /^https?:$/.test(url.protocol) && (!this.#plan.sameOrigin || url.origin === this.origin);
  }

  /** People type `example.com` for a site that lives at `https://www.example.com`. */
  isAliasOfStart({ hostname, port }: URL): boolean {
    const bare = (name: string): string => name.replace(/^www\./, '');
    return bare(hostname) === bare(this.#plan.url.hostname) && port === this.#plan.url.port;
  }
}
