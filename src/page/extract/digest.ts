import type { Digest, Lead } from '../../protocol/extractApi';
import { lent } from '../joined/lent';
import { condensed } from './condense';
import { markdownOf } from './markdown';
import { readIdentity } from './metadata';
import { findAll, type SeenElement } from './seenTree';

const THIN_LENGTH = 200;
const MAX_LEADS = 5000;
const MAX_URL_LENGTH = 2000;
/** Leaves out the commonest elements that can have no shadow root. */
const MAY_HOST_LINKS = ':not(a, code, em, strong, b, i, li, dt, dd, tr, td, th)';

export function digestOf(tree: SeenElement): Digest {
  const { title, canonical } = readIdentity();
  const robots = [...document.querySelectorAll('meta[name=robots i], meta[name=tiller i]')];
  // A page that marks its content has spared Readability the choice.
  const { markdown } = tree.tag === 'html' ? markdownOf(tree, 'main') : markdownOf(condensed(tree), 'all');
  return {
    title,
    canonical,
    markdown,
    mayGrow: markdown.length < THIN_LENGTH && document.scripts.length > 0,
    links: leadsIn(tree),
    robots: robots.map((meta) => meta.getAttribute('content') ?? ''),
  };
}

/** What is seen has the links in frames, and the document has those in menus, folded or not. */
function leadsIn(tree: SeenElement): Lead[] {
  const leads = new Map<string, Lead>();
  const add = (address: string | undefined, rel: string | null | undefined): void => {
    const url = address?.split('#', 1)[0];
    if (!url?.startsWith('http') || url.length > MAX_URL_LENGTH) return;
    const isNofollow = /(^|[\s,])nofollow([\s,]|$)/i.test(rel ?? '') && leads.get(url)?.isNofollow !== false;
    if (leads.size < MAX_LEADS || leads.has(url)) leads.set(url, { url, isNofollow });
  };
  for (const { attributes } of findAll(tree, ({ tag }) => tag === 'a' || tag === 'area')) {
    add(attributes.href, attributes.rel);
  }
  // A page's contents lists name the same few addresses hundreds of times, and resolving one is slow.
  const met = new Set<string>();
  for (const link of linksUnder(document)) {
    const key = `${link.getAttribute('href')?.split('#', 1)[0] ?? ''} ${link.rel}`;
    if (!met.has(key)) add(link.href, link.rel);
    met.add(key);
  }
  return [...leads.values()];
}

function* linksUnder(root: Document | ShadowRoot): Generator<HTMLAnchorElement | HTMLAreaElement> {
  for (const link of root.querySelectorAll('a[href], area[href]')) {
    if (link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement) yield link;
  }
  for (const host of root.querySelectorAll(MAY_HOST_LINKS)) {
    const inner = lent.shadowRootOf(host);
    if (inner instanceof ShadowRoot) yield* linksUnder(inner);
  }
}
