import { tidy } from '../text';

const WHOLE = 'p, h1, h2, h3, h4, h5, h6, pre, table, img, hr';
const BLOCKS = `${WHOLE}, div, ul, ol, li, dl, dt, dd, blockquote, figure, figcaption, main, article, section, nav, aside, header, footer`;
const MENUS = 'nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menubar]';
const SECTIONS = 'main, article, section, aside, [role=main], [role=article]';
const SIDES = 'aside, [role=complementary], [role=dialog], [role=alertdialog]';

/** A paragraph, heading, table, picture or run of text. It is kept or left out as a whole. */
export interface Passage {
  nodes: ChildNode[];
  /** Of its one element, or empty for a run of text. */
  tag: string;
  length: number;
  linkLength: number;
  /** `menu` is what a site repeats on every page; `side` stands beside the content. */
  place: 'menu' | 'side' | 'main' | 'body';
}

export function passagesOf(body: Element): Passage[] {
  const passages: Passage[] = [];
  const add = (nodes: ChildNode[], tag: string, place: Passage['place']): void => {
    const length = tidy(nodes.map(({ textContent }) => textContent).join('')).length;
    const links = nodes.flatMap((node) => (node instanceof Element ? linksAt(node) : []));
    const isInLink = Boolean(nodes[0]?.parentElement?.closest('a'));
    const linkLength = isInLink ? length : tidy(links.map(({ textContent }) => textContent).join('')).length;
    if (length > 0 || tag) passages.push({ nodes, tag, length, linkLength, place });
  };
  const visit = (parent: Element, place: Passage['place']): void => {
    let run: ChildNode[] = [];
    for (const child of parent.childNodes) {
      if (!(child instanceof Element) || !(child.matches(BLOCKS) || child.querySelector(BLOCKS))) {
        run.push(child);
        continue;
      }
      add(run, '', place);
      run = [];
      if (child.matches(WHOLE)) add([child], child.localName, place);
      else visit(child, placeInside(child, place));
    }
    add(run, '', place);
  };
  visit(body, 'body');
  return passages;
}

export function isHeading({ tag }: Passage): boolean {
  return /^h[1-6]$/.test(tag);
}

export function lengthOf(passages: Iterable<Passage>): number {
  return [...passages].reduce((sum, { length }) => sum + length, 0);
}

function linksAt(element: Element): Element[] {
  return element.localName === 'a' ? [element] : [...element.querySelectorAll('a')];
}

function placeInside(element: Element, outer: Passage['place']): Passage['place'] {
  if (element.matches('main, [role=main]')) return 'main';
  // Inside the content, a header or a footer is that content's own.
  const framesPage = element.matches('header, footer') && !element.parentElement?.closest(SECTIONS);
  if (outer === 'menu' || framesPage || element.matches(MENUS)) return 'menu';
  return element.matches(SIDES) ? 'side' : outer;
}
