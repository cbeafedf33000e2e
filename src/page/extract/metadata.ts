import type { Link, Metadata } from '../../protocol/extractApi';
import { tidy } from '../text';
import { absoluteUrl } from './attributes';
import { readJsonLd } from './structuredData';

/** Not a description of the page, but a key to the person's session with the site. */
const CREDENTIAL = /csrf|xsrf|token|nonce/i;

/** The part of the metadata that takes no search of the whole page. */
export function readIdentity(meta = readMetaTags()): Pick<Metadata, 'title' | 'canonical'> {
  return {
    title: tidy(document.title) || (meta.get('og:title') ?? meta.get('twitter:title') ?? ''),
    canonical: linksTo('[rel~=canonical i]')[0]?.url ?? absoluteUrl(meta.get('og:url')),
  };
}

export function readMetadata(): Metadata {
  const meta = readMetaTags();
  const { title, canonical } = readIdentity(meta);
  const firstOf = (...names: string[]): string | undefined => names.map((name) => meta.get(name)).find(Boolean);
  const linkedData = readJsonLd(document).values;
  const stated = (property: string): string | undefined => nameIn(propertyIn(linkedData, property));
  const translations = linksTo('[rel~=alternate i][hreflang]', 'hreflang');
  return {
    url: location.href,
    title,
    description: firstOf('description', 'og:description', 'twitter:description'),
    language: tidy(document.querySelector(':root')?.getAttribute('lang')) || undefined,
    canonical,
    author: firstOf('author', 'dc.creator') ?? stated('author') ?? firstOf('article:author'),
    published: firstOf('article:published_time', 'date', 'dc.date') ?? stated('datePublished'),
    modified: firstOf('article:modified_time', 'og:updated_time') ?? stated('dateModified'),
    siteName: firstOf('og:site_name', 'application-name') ?? stated('publisher'),
    image: absoluteUrl(firstOf('og:image', 'twitter:image')),
    icon: linksTo('[rel~=icon i]')[0]?.url,
    contentType: document.contentType,
    feeds: linksTo('[rel~=alternate i]:is([type*=rss], [type*=atom], [type*="feed+json"])'),
    alternates: Object.fromEntries(translations.map(({ text, url }) => [text, url])),
    meta: Object.fromEntries(meta),
  };
}

function readMetaTags(): Map<string, string> {
  const meta = new Map<string, string>();
  for (const element of document.querySelectorAll('meta[content]')) {
    const name = tidy(element.getAttribute('property') ?? element.getAttribute('name')).toLowerCase();
    const content = tidy(element.getAttribute('content'));
    if (name && content && !meta.has(name) && !CREDENTIAL.test(name)) meta.set(name, content);
  }
  return meta;
}

function linksTo(selector: string, textAttribute = 'title'): Link[] {
  return [...document.querySelectorAll(`link${selector}`)].flatMap((link) => {
    const url = absoluteUrl(link.getAttribute('href'));
    return url ? [{ text: tidy(link.getAttribute(textAttribute)), url }] : [];
  });
}

/** Of the first JSON-LD item that has it. */
function propertyIn(value: unknown, property: string): unknown {
  if (Array.isArray(value)) return value.map((item) => propertyIn(item, property)).find(Boolean);
  if (typeof value !== 'object' || value === null) return undefined;
  return Reflect.get(value, property) ?? propertyIn(Reflect.get(value, '@graph'), property);
}

/** JSON-LD gives a person as a text, an item with a name, or a list of either. */
function nameIn(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.map(nameIn).filter(Boolean).join(', ') || undefined;
  if (typeof value === 'string') return tidy(value) || undefined;
  return value === undefined ? undefined : nameIn(propertyIn(value, 'name'));
}
