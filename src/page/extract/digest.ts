import type { Digest, Lead } from '../../protocol/extractApi';
import { absoluteUrl } from './attributes';
import { markdownOf } from './markdown';
import { readMetadata } from './metadata';
import { findAll, type SeenElement } from './seenTree';

const MAX_LEADS = 5000;
const MAX_URL_LENGTH = 2000;

export function digestOf(tree: SeenElement): Digest {
  const { title, canonical } = readMetadata();
  const robots = [...document.querySelectorAll('meta[name=robots i], meta[name=tiller i]')];
  return {
    title,
    canonical,
    markdown: markdownOf(tree, 'main').markdown,
    links: leadsIn(tree),
    robots: robots.map((meta) => meta.getAttribute('content') ?? ''),
  };
}

/** What is seen has the links in shadow roots and frames, and the document has those in folded menus. */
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
  for (const link of document.links) add(absoluteUrl(link.getAttribute('href')), link.getAttribute('rel'));
  return [...leads.values()];
}
