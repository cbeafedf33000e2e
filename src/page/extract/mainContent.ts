import { Readability } from '@mozilla/readability';
import type { Markdown } from '../../protocol/extractApi';
import { isHeading, lengthOf, passagesOf, type Passage } from './passages';

const MIN_ARTICLE_LENGTH = 500;
const MIN_PROSE_LENGTH = 80;
/** An article has to be this much of the page's content, or the page is taken for something else. */
const MIN_ARTICLE_SHARE = 0.7;
/** Teasers and menus are mostly links, so a link's text counts for less. A shop's listing still adds up. */
const LINK_WEIGHT = 0.4;
/** With less than this left, the menus are the content, as on a site map. */
const MIN_CONTENT_SHARE = 0.1;
/** Readability's time grows faster than the page. */
const MAX_ARTICLE_ELEMENTS = 40_000;

/** Cuts the document down to its article, or, if it is no article, to all but its menus. */
export function keepMainContent(inert: Document): Omit<Markdown, 'markdown'> {
  const passages = passagesOf(inert.body);
  const content = passages.filter(({ place, tag }) => place !== 'menu' || tag === 'h1');
  if (lengthOf(content) < lengthOf(passages) * MIN_CONTENT_SHARE) return { scope: 'all', leftOut: 0 };
  const article = findArticle(inert, passages);
  const isArticle = lengthOf(article) >= MIN_ARTICLE_LENGTH && shareOfContent(article, passages) >= MIN_ARTICLE_SHARE;
  const kept = isArticle ? article : new Set(content);
  const dropped = passages.filter((passage) => !kept.has(passage));
  for (const node of dropped.flatMap(({ nodes }) => nodes)) node.remove();
  return { scope: isArticle ? 'article' : 'content', leftOut: lengthOf(dropped) };
}

/** Readability only chooses. Its own output loses headings, tables and code that it takes for clutter. */
function findArticle(inert: Document, passages: Passage[]): Set<Passage> {
  const chosen = leavesChosenByReadability(inert);
  const isChosen = ({ nodes }: Passage): boolean => nodes.flatMap(leavesOf).some((leaf) => chosen.has(leaf));
  const article = new Set(passages.filter((passage) => passage.place !== 'menu' && isChosen(passage)));
  const first = passages.findIndex((passage) => article.has(passage));
  const last = passages.findLastIndex((passage) => article.has(passage));
  if (first === -1) return article;

  const title = passages
    .slice(0, last)
    .findLast(({ tag, length }, index) => tag === 'h1' && length > 0 && index <= first);
  if (title) article.add(title);
  const holder = commonAncestor(passages[first]?.nodes[0], passages[last]?.nodes[0]);
  const within = passages.filter(({ nodes, place }) => place !== 'menu' && holder?.contains(nodes[0] ?? null));
  let next: Passage | undefined;
  for (const passage of within.toReversed()) {
    const headsArticleText = isHeading(passage) && next !== undefined && article.has(next);
    if (headsArticleText || isSubstantial(passage)) article.add(passage);
    // A heading may be followed by an "edit" link or a picture before its text.
    if (article.has(passage) || isHeading(passage) || passage.length >= MIN_PROSE_LENGTH) next = passage;
  }
  return article;
}

function isSubstantial({ tag, length, linkLength, place }: Passage): boolean {
  if (tag === 'pre') return true;
  return place !== 'side' && (tag === 'table' ? linkLength < length * 0.8 : length - linkLength >= MIN_PROSE_LENGTH);
}

function leavesChosenByReadability(inert: Document): Set<Node | undefined> {
  if (inert.getElementsByTagName('*').length > MAX_ARTICLE_ELEMENTS) return new Set();
  // Readability takes its document apart. The clone of a document is a document.
  const copy = inert.cloneNode(true) as Document;
  const originals = leavesOf(inert.body);
  const originalOf = new Map(leavesOf(copy.body).map((leaf, index) => [leaf, originals[index]]));
  // Under its threshold Readability tries again by parsing markup, which Trusted Types would refuse.
  const reader = new Readability(copy, { charThreshold: -1, serializer: (node: Node) => node });
  const content = reader.parse()?.content;
  return new Set(content ? leavesOf(content).map((leaf) => originalOf.get(leaf)) : []);
}

/** The texts and pictures, which Readability moves about but does not replace. */
function leavesOf(root: Node): Node[] {
  const leaves: Node[] = [];
  const visit = (node: Node): void => {
    if (node instanceof Text ? node.data.trim() : node.nodeName === 'IMG') leaves.push(node);
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child);
  };
  visit(root);
  return leaves;
}

function commonAncestor(first: Node | undefined, last: Node | undefined): Element | undefined {
  let ancestor = first?.parentElement;
  while (ancestor && !ancestor.contains(last ?? null)) ancestor = ancestor.parentElement;
  return ancestor ?? undefined;
}

function shareOfContent(article: Set<Passage>, passages: Passage[]): number {
  const hasMain = passages.some(({ place, length }) => place === 'main' && length > 0);
  // Without a marked main part, menus cannot be told from a listing, unless the page says that it is an article.
  const weightOf = !hasMain && isDeclared(article) ? proseIn : contentIn;
  const weigh = (some: Passage[]): number => some.reduce((sum, passage) => sum + weightOf(passage), 0);
  const missed = passages.filter((passage) => passage.place === (hasMain ? 'main' : 'body') && !article.has(passage));
  const kept = weigh([...article]);
  return kept / (kept + weigh(missed));
}

function contentIn({ length, linkLength }: Passage): number {
  return length - linkLength * (1 - LINK_WEIGHT);
}

/** Links and scraps of text count for nothing. */
function proseIn(passage: Passage): number {
  return isSubstantial(passage) ? passage.length - passage.linkLength : 0;
}

function isDeclared(article: Set<Passage>): boolean {
  const marks = 'meta[property="og:type"][content="article" i], [itemtype$=Article], [itemtype$=BlogPosting]';
  const inArticleElement = [...article].filter(({ nodes }) => nodes[0]?.parentElement?.closest('article'));
  const isOnlyArticle =
    document.querySelectorAll('article').length === 1 && lengthOf(inArticleElement) > lengthOf(article) / 2;
  return isOnlyArticle || document.querySelector(marks) !== null;
}
