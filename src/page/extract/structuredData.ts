import { messageOf } from '../../protocol/errors';
import type { MicrodataItem, StructuredData } from '../../protocol/extractApi';
import { realChildrenOf } from '../clobbering';
import { lent } from '../joined/lent';
import { tidy } from '../text';
import { absoluteUrl, shownValueOf } from './attributes';

const OPEN_GRAPH = /^(og|article|book|profile|product|music|video):/;
/** Older templates wrap a script's content for parsers that have long gone. */
const WRAPPING = /^\s*(\/[/*]\s*)?(<!\[CDATA\[|<!--)(\s*\*\/)?|(\/[/*]\s*)?(\]\]>|-->)(\s*\*\/)?\s*$/g;
const ADDRESS_OF_TAG: Record<string, string | undefined> = {
  ...Object.fromEntries(['a', 'area', 'link'].map((tag) => [tag, 'href'])),
  ...Object.fromEntries(['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map((tag) => [tag, 'src'])),
  object: 'data',
};
/** Items that refer to one another can multiply without end. */
const MAX_PROPERTIES = 100_000;

/** What the page states for machines. Little of it is meant to be seen, so visibility plays no part. */
export function readStructuredData(root: Element | undefined): StructuredData {
  const { values, problems } = readJsonLd(root ?? document);
  const reader = new MicrodataReader();
  const isTopItem = (element: Element): boolean =>
    element === root || !element.hasAttribute('itemprop') || !element.parentElement?.closest('[itemscope]');
  const microdata = select(root ?? document, '[itemscope]')
    .filter(isTopItem)
    .map((item) => reader.read(item, []));
  return { jsonLd: values, microdata, openGraph: root ? {} : readOpenGraph(), problems };
}

export function readJsonLd(root: ParentNode): { values: unknown[]; problems: string[] } {
  const values: unknown[] = [];
  const problems: string[] = [];
  for (const [index, script] of select(root, 'script[type^="application/ld+json" i]').entries()) {
    // Templates often leave a raw line break in a string, which JSON does not allow.
    const source = script.textContent
      .replace(WRAPPING, '')
      .replace(/[\t\r\n]/g, ' ')
      .trim();
    try {
      if (source) values.push(JSON.parse(source));
    } catch (error) {
      problems.push(`JSON-LD block ${index + 1} is not valid JSON: ${messageOf(error)}`);
    }
  }
  return { values: values.flat(), problems };
}

function readOpenGraph(): StructuredData['openGraph'] {
  const found = new Map<string, string | string[]>();
  for (const meta of document.querySelectorAll('meta[content]')) {
    const property = tidy(meta.getAttribute('property') ?? meta.getAttribute('name'));
    if (!OPEN_GRAPH.test(property)) continue;
    const content = tidy(meta.getAttribute('content'));
    const value = /^og:(url|image|video|audio)(:(secure_)?url)?$/.test(property)
      ? (absoluteUrl(content) ?? content)
      : content;
    const earlier = found.get(property);
    found.set(property, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(found);
}

/** Like `querySelectorAll`, but with the root itself and through shadow roots. */
function select(root: ParentNode, selector: string): Element[] {
  const elements = [...(root instanceof Element ? [root] : []), ...root.querySelectorAll('*')];
  return elements.flatMap((element) => {
    const shadowRoot = lent.shadowRootOf(element);
    return [...(element.matches(selector) ? [element] : []), ...(shadowRoot ? select(shadowRoot, selector) : [])];
  });
}

class MicrodataReader {
  #count = 0;

  /** `outer` holds the items that this one is a property of. */
  read(item: Element, outer: Element[]): MicrodataItem {
    const properties = new Map<string, (string | MicrodataItem)[]>();
    const lineage = [...outer, item];
    for (const element of propertyElementsOf(item).filter((candidate) => !lineage.includes(candidate))) {
      if (++this.#count > MAX_PROPERTIES) {
        throw new lent.Refusal('too_large', `The page has over ${MAX_PROPERTIES} microdata values. Pass a part's ref.`);
      }
      const value = element.hasAttribute('itemscope') ? this.read(element, lineage) : valueOf(element);
      for (const name of wordsIn(element, 'itemprop')) {
        const values = properties.get(name) ?? [];
        properties.set(name, values);
        values.push(value);
      }
    }
    const type = wordsIn(item, 'itemtype');
    const id = absoluteUrl(item.getAttribute('itemid'));
    return { type: type.length > 0 ? type : undefined, id, properties: Object.fromEntries(properties) };
  }
}

function propertyElementsOf(item: Element): Element[] {
  const found = new Set<Element>();
  const visit = (element: Element): void => {
    if (element.hasAttribute('itemprop')) found.add(element);
    if (!element.hasAttribute('itemscope')) ownChildrenOf(element).forEach(visit);
  };
  const referred = wordsIn(item, 'itemref').flatMap((id) => document.getElementById(id) ?? []);
  [...ownChildrenOf(item), ...referred].forEach(visit);
  return [...found];
}

/** A form's field may be named "children". */
function ownChildrenOf(element: Element): Element[] {
  return realChildrenOf(element).filter((child) => child instanceof Element);
}

function valueOf(element: Element): string {
  const shown = shownValueOf(element);
  if (lent.isSecret(element)) return '';
  const address = ADDRESS_OF_TAG[element.localName];
  const stated = element.getAttribute('content') ?? element.getAttribute('datetime');
  if (stated === null && address) return absoluteUrl(element.getAttribute(address)) ?? '';
  const text = element instanceof HTMLElement ? element.innerText : element.textContent;
  return tidy(stated ?? shown ?? element.getAttribute('value') ?? text);
}

function wordsIn(element: Element, attribute: string): string[] {
  return tidy(element.getAttribute(attribute)).split(' ').filter(Boolean);
}
