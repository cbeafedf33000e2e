/** Roles whose value a person types or sets. Their content is never their name. */
export const FIELD_ROLES: ReadonlySet<string> = new Set([
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'slider',
  'date',
  'time',
  'datetime',
  'month',
  'week',
  'color',
  'file',
]);

export const CHECK_ROLES: ReadonlySet<string> = new Set([
  'checkbox',
  'radio',
  'switch',
  'menuitemcheckbox',
  'menuitemradio',
]);

export const CHOICE_ROLES: ReadonlySet<string> = new Set([
  'option',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'treeitem',
]);

/** Roles that an element declares, by its tag or by ARIA. */
export const WIDGET_ROLES: ReadonlySet<string> = new Set([
  ...FIELD_ROLES,
  ...CHECK_ROLES,
  ...CHOICE_ROLES,
  'button',
  'link',
  'tab',
]);

/** Roles that Tiller infers from listeners and styles. `text` is an element that was only named by its text. */
export const INFERRED_ROLES: ReadonlySet<string> = new Set([
  'clickable',
  'hoverable',
  'draggable',
  'droptarget',
  'scrollable',
  'text',
]);

/** Everything else that has a ref is a region, a table or a frame. */
export function isInteractive(role: string): boolean {
  return WIDGET_ROLES.has(role) || INFERRED_ROLES.has(role) || role === 'listbox' || role === 'player';
}
