import type { Link } from '../../protocol/extractApi';
import { wordsOf } from './plainText';
import { findAll, type SeenElement } from './seenTree';

/** The visible links in reading order. One that repeats an earlier one's text and address is left out. */
export function linksIn(tree: SeenElement): Link[] {
  const links = new Map<string, Link>();
  for (const anchor of findAll(tree, ({ tag }) => tag === 'a' || tag === 'area')) {
    const link = { text: wordsOf(anchor), url: anchor.attributes.href ?? '' };
    if (link.url) links.set(`${link.url} ${link.text}`, link);
  }
  return [...links.values()];
}
