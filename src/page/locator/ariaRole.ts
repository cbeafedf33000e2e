import { closestWhere } from '../flatTree';
import { ariaRoleOf } from '../roles';

// Roles as the ARIA standard gives them, and so as Playwright does. A snapshot's roles are others: they say what an
// agent can do with an element.

const TAGS_OF_ROLE: Record<string, string | undefined> = {
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  link: 'a[href], area[href]',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple], [size]:not([size="0"], [size="1"])), datalist',
  combobox: 'select, input[list]:is(:not([type]), [type=text], [type=search], [type=email], [type=tel], [type=url])',
  searchbox: 'input[type=search]',
  textbox: 'textarea, input:not([type=hidden])',
  option: 'option',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img:not([alt=""]), svg',
  listitem: 'li',
  list: 'ul, ol, menu',
  row: 'tr',
  table: 'table',
  dialog: 'dialog',
  navigation: 'nav',
  main: 'main',
  complementary: 'aside',
  article: 'article',
  group: 'fieldset, details, optgroup, address',
  status: 'output',
  form: 'form:is([aria-label], [aria-labelledby])',
  region: 'section:is([aria-label], [aria-labelledby])',
  banner: 'header:not(:is(article, aside, main, nav, section) *)',
  contentinfo: 'footer:not(:is(article, aside, main, nav, section) *)',
};

const ONLY_DECLARED = [
  ...['alert', 'alertdialog', 'grid', 'gridcell', 'menu', 'menubar', 'menuitem', 'menuitemcheckbox', 'menuitemradio'],
  ...['radiogroup', 'switch', 'tab', 'tablist', 'tabpanel', 'toolbar', 'tooltip', 'tree', 'treeitem'],
];
const KNOWN_ROLES = new Set([...Object.keys(TAGS_OF_ROLE), ...ONLY_DECLARED]);
/** In order, since a later selector also matches the elements of some earlier ones. */
const IMPLICIT = Object.entries(TAGS_OF_ROLE);

/** Undefined too for a role that locators do not use. */
export function standardRoleOf(element: Element): string | undefined {
  const declared = ariaRoleOf(element);
  if (declared) return KNOWN_ROLES.has(declared) ? declared : undefined;
  const role = IMPLICIT.find(([, selector = '']) => element.matches(selector))?.[0];
  const isPart = role === 'row' || role === 'listitem';
  return isPart && element.closest('table, ul, ol')?.matches('[role=presentation], [role=none]') ? undefined : role;
}

/** It matches every element with the role, and some others. */
export function selectorOfRole(role: string): string {
  const declared = `[role~="${CSS.escape(role)}"]`;
  return Object.hasOwn(TAGS_OF_ROLE, role) ? `${TAGS_OF_ROLE[role]}, ${declared}` : declared;
}

export function isHiddenFromAria(element: Element): boolean {
  const shown = element instanceof HTMLOptionElement ? (element.closest('select') ?? element) : element;
  const hasNoBox = !shown.checkVisibility({ visibilityProperty: true });
  if (hasNoBox && getComputedStyle(shown).display !== 'contents') return true;
  return closestWhere(element, (outer) => outer.getAttribute('aria-hidden') === 'true') !== undefined;
}

/** As Playwright means it: a transparent or covered element is visible. */
export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === 'contents') return element.parentElement?.checkVisibility() ?? false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}
