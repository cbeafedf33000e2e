import { pageKey, siteKey } from '../sameAddress';

export interface ReadPage {
  /** Where the redirects ended. */
  url: string;
  /** The address that was opened. */
  askedUrl: string;
  canonical: string | undefined;
  markdown: string;
}

/** Keeps one of each set of pages that are the same by address, by canonical link or by text. */
export function distinctPages<Page extends ReadPage>(pages: Page[]): (Page & { duplicates: string[] })[] {
  const readKeys = new Set(pages.map(({ url }) => pageKey(url)));
  const identified = pages.map((page) => ({ page, key: identityOf(page, readKeys) }));
  const isOriginal = ({ page, key }: (typeof identified)[number]): number => Number(key === pageKey(page.url));
  const kept = new Map<Page, { key: string; duplicates: string[] }>();
  // A page never gives way to one that only names it as its original.
  for (const { page, key } of identified.toSorted((one, other) => isOriginal(other) - isOriginal(one))) {
    const same = [...kept].find(([other, known]) => known.key === key || other.markdown === page.markdown);
    if (same) same[1].duplicates.push(page.askedUrl);
    else kept.set(page, { key, duplicates: [] });
  }
  return pages.flatMap((page) => {
    const duplicates = kept.get(page)?.duplicates;
    return duplicates ? [{ ...page, duplicates }] : [];
  });
}

function identityOf({ url, canonical }: ReadPage, readKeys: Set<string>): string {
  if (canonical === undefined || !/^https?:/.test(canonical) || !URL.parse(canonical)) return pageKey(url);
  // A common slip gives every page of a site its home page as the canonical one.
  const isHomePage = pageKey(canonical) === siteKey(canonical);
  const isBelieved = siteKey(canonical) === siteKey(url) || readKeys.has(pageKey(canonical));
  return pageKey(isBelieved && !isHomePage ? canonical : url);
}
