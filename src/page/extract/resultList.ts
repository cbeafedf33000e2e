import type { ListEntry, ResultList } from '../../protocol/extractApi';
import { oneLineOf, plainTextOf } from './plainText';
import { findAll, isElement, roleOf, type SeenElement } from './seenTree';

const MAX_ENTRIES = 100;
const MAX_LINKS = 500;
const MAX_TEXT_LENGTH = 5000;
/** A heading with less of its text in a link only mentions that link. */
const MIN_LINK_SHARE = 0.5;

const SURROUNDING_TAG = /^(nav|aside|footer|dialog)$/;
const SURROUNDING_ROLE = /^(navigation|complementary|banner|contentinfo|dialog|alertdialog)$/;
const AD_LABEL =
  /^(ads?|sponsored( (results?|links?|products?))?|advertisement|anzeigen?|gesponsert|annonces?|sponsorisé|anuncios?|patrocinado|広告|スポンサー|广告)\s*[·:]?$/i;
/** A last resort, for an ad whose label is a picture and whose link looks like any other. */
const AD_NAME = /(^|\s)(b_ad|result--ad|tads|tadsb|bottomads)(\s|$)/;
/** How the query's words are stressed in a snippet. One of them may be "ad". */
const STRESS = /^(b|strong|em|mark)$/;
const SHOWN_ADDRESS = /^(https?:\/\/\S+( \S+){0,2}|[\w-]+(\.[\w-]+)+(\/\S*)?|\S+ ›.*)$/;

interface Title {
  heading: SeenElement;
  link: SeenElement;
  level: number;
  /** What holds it, outermost first. */
  lineage: SeenElement[];
}

/** Reads a page of search results by its structure, which outlasts its class names. */
export function resultListOf(tree: SeenElement): ResultList {
  const page = without(tree, isSurrounding);
  const [main = page] = findAll(page, (element) => element.tag === 'main' || roleOf(element) === 'main');
  const titles = titlesIn(main);
  const cards = new Map(titles.map((title) => [title, cardOf(title, titles)]));
  // The links to a site's own sections stand under its result, as lesser headings or in a table.
  const isInTable = ({ lineage }: Title): boolean => lineage.some(({ tag }) => tag === 'td');
  const isLesser = (title: Title): boolean =>
    (isInTable(title) && !titles.every(isInTable)) ||
    [...cards].some(([other, card]) => other.level < title.level && title.lineage.includes(card));
  const links = findAll(main, ({ tag }) => tag === 'a').flatMap(({ attributes }) => attributes.href ?? []);
  return {
    entries: [...cards].filter(([title]) => !isLesser(title)).map(([title, card]) => entryOf(title, card, titles)),
    links: [...new Set(links)].slice(0, MAX_LINKS),
    text: plainTextOf(tree).slice(0, MAX_TEXT_LENGTH),
  };
}

function isSurrounding(element: SeenElement): boolean {
  return SURROUNDING_TAG.test(element.tag) || SURROUNDING_ROLE.test(roleOf(element));
}

/** A copy, less the elements that match. */
function without(root: SeenElement, matches: (element: SeenElement) => boolean): SeenElement {
  const children = root.children.filter((child) => !isElement(child) || !matches(child));
  return { ...root, children: children.map((child) => (isElement(child) ? without(child, matches) : child)) };
}

function levelOf(element: SeenElement): number | undefined {
  if (/^h[1-6]$/.test(element.tag)) return Number(element.tag[1]);
  return roleOf(element) === 'heading' ? Number(element.attributes['aria-level']) || 2 : undefined;
}

function isLink({ tag, attributes }: SeenElement): boolean {
  return tag === 'a' && attributes.href !== undefined;
}

function titlesIn(root: SeenElement): Title[] {
  const titles: Title[] = [];
  const visit = (element: SeenElement, lineage: SeenElement[]): void => {
    if (titles.length === MAX_ENTRIES) return;
    const level = levelOf(element);
    if (level === undefined) {
      const inner = [...lineage, element];
      for (const child of element.children.filter(isElement)) visit(child, inner);
      return;
    }
    const { length } = oneLineOf(element);
    const fillsHeading = (link: SeenElement): boolean => oneLineOf(link).length >= length * MIN_LINK_SHARE;
    const link = lineage.findLast(isLink) ?? findAll(element, isLink).find(fillsHeading);
    // A first-level heading names the page, or the engine's own answer.
    if (link && level > 1 && length > 0) titles.push({ heading: element, link, level, lineage });
  };
  visit(root, []);
  return titles;
}

/** The largest element that is about this result alone. */
function cardOf(title: Title, titles: Title[]): SeenElement {
  const rivals = titles.filter(({ level, link }) => level <= title.level && link !== title.link);
  const isBetweenResults = (element: SeenElement): boolean =>
    element.tag === 'form' || (element !== title.heading && (levelOf(element) ?? Infinity) < title.level);
  let card = title.heading;
  for (const around of title.lineage.slice(1).reverse()) {
    if (rivals.some(({ lineage }) => lineage.includes(around))) break;
    if (around.tag === 'li' || around.tag === 'article') return around;
    if (findAll(around, isBetweenResults).length > 0) break;
    card = around;
  }
  return card;
}

function entryOf(title: Title, card: SeenElement, titles: Title[]): ListEntry {
  const { heading, link, lineage } = title;
  const holdsAll = (around: SeenElement): boolean => titles.every((each) => each.lineage.includes(around));
  const isInGroupOfAds = lineage.some(
    (around) => isNamedAd(around) || (hasAdHeading(around, heading) && !holdsAll(around)),
  );
  return {
    title: oneLineOf(lineage.includes(link) ? heading : link),
    url: link.attributes.href ?? '',
    snippet: card === heading ? '' : snippetOf(card, link),
    isAd: isInGroupOfAds || hasAdLabel(without(card, (element) => element === link || isStress(element))),
  };
}

function isStress({ tag, attributes }: SeenElement): boolean {
  return STRESS.test(tag) || attributes.class === 'highlight';
}

function isNamedAd({ attributes }: SeenElement): boolean {
  const names = `${attributes.id ?? ''} ${attributes.class ?? ''}`;
  return AD_LABEL.test(attributes['aria-label'] ?? '') || 'data-text-ad' in attributes || AD_NAME.test(names);
}

function hasAdHeading({ children }: SeenElement, title: SeenElement): boolean {
  const isPlainHeading = (child: SeenElement): boolean =>
    child !== title && levelOf(child) !== undefined && findAll(child, isLink).length === 0;
  return children.filter(isElement).some((child) => isPlainHeading(child) && AD_LABEL.test(oneLineOf(child)));
}

function hasAdLabel(card: SeenElement): boolean {
  const isLabel = (element: SeenElement): boolean =>
    !element.children.some(isElement) && AD_LABEL.test(oneLineOf(element));
  return findAll(card, isLabel).length > 0;
}

/** The first paragraph, or else the longest line that is neither the title nor the address. */
function snippetOf(card: SeenElement, link: SeenElement): string {
  if (card === link) return '';
  const isNoProse = (element: SeenElement): boolean =>
    element === link || levelOf(element) !== undefined || /^(cite|button)$/.test(element.tag);
  const rest = without(card, isNoProse);
  const isProse = (text: string): boolean => text !== '' && !SHOWN_ADDRESS.test(text);
  const paragraphs = findAll(rest, ({ tag }) => tag === 'p');
  if (paragraphs.length > 0) return paragraphs.map(oneLineOf).find(isProse) ?? '';
  const lines = plainTextOf(rest).split('\n').filter(isProse);
  return lines.reduce((longest, line) => (line.length > longest.length ? line : longest), '');
}
