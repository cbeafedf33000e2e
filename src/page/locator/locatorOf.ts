import type { FoundQuery } from '../../protocol/locator';
import { lineageOf } from '../flatTree';
import { rowAround } from '../rows';
import { accessibleName, normalise } from './accessibleName';
import { isHiddenFromAria, standardRoleOf } from './ariaRole';
import { find } from './matching';
import { byClass, byId, byRoleAlone, byTestId, byText, markupQueries, namingQueries } from './ownQueries';

const REGIONS = new Set([
  ...['dialog', 'alertdialog', 'form', 'group', 'radiogroup', 'region', 'tabpanel', 'menu', 'listbox', 'toolbar'],
  ...['navigation', 'main', 'banner', 'contentinfo', 'complementary', 'table', 'grid', 'list', 'article'],
]);
const MAX_ROW_TEXTS = 3;
const MAX_ROW_NODES = 60;
const MAX_SCOPES = 8;
const MAX_NAMESAKES = 2000;

/** The locator that is most likely to last, of those that find this element and no other. */
export function locatorOf(element: Element): FoundQuery[] | undefined {
  if ([...lineageOf(element)].some(isInClosedRoot)) return undefined;
  // An element may be described a moment before it shows.
  const isHidden = isHiddenFromAria(element);
  const findsIt = (locator: FoundQuery[], seesHidden = isHidden): boolean => {
    const found = find(locator, 2, seesHidden);
    return found.length === 1 && found[0] === element;
  };
  const named = namingQueries(element);
  // A tick or a cross is a drawing more than a name.
  const isGlyph = named.every(({ name }) => name !== undefined && !/[\p{L}\p{N}]/u.test(name));
  const row = rowAround(element);
  const needsRow =
    row === element
      ? element.childElementCount > 1 && element.matches('li, tr')
      : row && (isGlyph || isActionOnRecord(element, row));
  // Hidden namesakes count at first: a row's Delete button is the only one only while the pointer is on that row.
  const alone = needsRow ? undefined : named.find((query) => findsIt([query], true));
  if (alone) return [alone];

  const own = isGlyph ? [...byRoleAlone(element), ...named] : named;
  const markup = markupQueries(element);
  const inRow = (queries: FoundQuery[]): FoundQuery[][] => within(rowScopes(element), queries);
  const attempts = [
    () => (row === element ? rowScopes(element).map((scope) => [scope]) : inRow(own)),
    () => (named.length > 0 ? within(regionScopes(element), named) : []),
    () => [...named, ...byId(element)].map((query) => [query]),
    () => inRow(markup),
    () => [...own, ...markup].map((query) => [query]),
    () => within(regionScopes(element), [...own, ...markup]),
  ];
  for (const attempt of attempts) {
    const locator = attempt().find((candidate) => findsIt(candidate));
    if (locator) return locator;
  }
  for (const query of [...(isHidden ? [] : own), ...markup]) {
    const nth = find([query], MAX_NAMESAKES).indexOf(element);
    if (nth >= 0) return [{ ...query, nth }];
  }
  return undefined;
}

/** Such a button is alone only while a filter or the data leave it so. One that names its record needs no row. */
function isActionOnRecord(element: Element, row: Element): boolean {
  const isRecord = row.matches('tr, [role=row], li:only-child') && standardRoleOf(element) === 'button';
  const [record] = isRecord ? textsOfRow(row, element) : [];
  return record !== undefined && !accessibleName(element, 'button').includes(record);
}

function isInClosedRoot(element: Element): boolean {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && root.mode === 'closed';
}

function within(scopes: FoundQuery[], queries: FoundQuery[]): FoundQuery[][] {
  return scopes.flatMap((scope) => queries.map((query) => [scope, query]));
}

/** The element's row, by each of the first texts in it. */
function rowScopes(element: Element): FoundQuery[] {
  const row = rowAround(element);
  const [kind] = row ? [...byRoleAlone(row), ...byTestId(row), ...byClass(row)] : [];
  if (!row || !kind) return [];
  const texts = textsOfRow(row, element);
  // A number that looks generated may be all that tells the rows apart, and is then better than a position.
  const verbatim = texts.map((hasText) => ({ ...kind, hasText, exact: true }));
  return [...texts.flatMap((text) => byText('hasText', text, kind)), ...verbatim];
}

function textsOfRow(row: Element, element: Element): string[] {
  const texts: string[] = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let seen = 0; seen < MAX_ROW_NODES && texts.length < MAX_ROW_TEXTS && walker.nextNode(); seen++) {
    const { parentElement, nodeValue } = walker.currentNode;
    const text = normalise(nodeValue ?? '');
    const isOwn = row !== element && element.contains(parentElement);
    const isBeside = !isOwn && !parentElement?.closest('button, select, textarea, style, script');
    if (isBeside && /[\p{L}\p{N}]{2}/u.test(text)) texts.push(text);
  }
  return texts;
}

function regionScopes(element: Element): FoundQuery[] {
  const scopes: FoundQuery[] = [];
  for (const outer of [...lineageOf(element)].slice(1)) {
    const role = standardRoleOf(outer);
    if (role && REGIONS.has(role)) {
      const named = byText('name', accessibleName(outer, role), { role });
      scopes.push(...(named.length > 0 ? named : [{ role }]));
    }
    scopes.push(...byTestId(outer), ...byId(outer));
    if (scopes.length >= MAX_SCOPES) break;
  }
  return scopes;
}
