import { CHECK_ROLES, FIELD_ROLES } from '../protocol/roles';
import { shorten } from '../protocol/shorten';
import { isClobbered, realChildElementAt } from './clobbering';
import { readContent } from './content';
import { parentOf } from './flatTree';
import { purposeHintOf } from './markupHints';
import { widgetRoleOf } from './roles';
import { tidy } from './text';

export const MAX_BORROWED = 40;
const MAX_ROW_DEPTH = 6;
/** What holds more is no row, and reading it for each of its controls would take quadratic time. */
const MAX_ROW_CHILDREN = 40;

/** The text that a person would know a nameless control by. */
export function borrowedName(element: Element, role: string): string {
  return shorten(textBeside(element, role) || textOfRow(element, role), MAX_BORROWED);
}

/** A field's caption usually stands before it, and a checkbox's after it. */
function textBeside(element: Element, role: string): string {
  if (!FIELD_ROLES.has(role) && !CHECK_ROLES.has(role)) return '';
  const step = (node: Node): Node | null => (CHECK_ROLES.has(role) ? node.nextSibling : node.previousSibling);
  for (let node = step(element); node && !isClobbered(node); node = step(node)) {
    if (node instanceof Text && tidy(node.data)) return tidy(node.data);
    if (!(node instanceof Element)) continue;
    if (widgetRoleOf(node) || node.querySelector('input, select, textarea')) return '';
    const text = node.checkVisibility({ opacityProperty: true }) ? readContent(node, 'seen', MAX_BORROWED).text : '';
    if (text) return text;
  }
  return '';
}

function textOfRow(element: Element, role: string): string {
  const isField = FIELD_ROLES.has(role) || CHECK_ROLES.has(role);
  // Under the name of a neighbouring button or field, or of a row with a box of its own, it would be taken for that one.
  const isLeftOut = (other: Element): boolean => {
    if (other === element) return true;
    if (isField && other instanceof HTMLLabelElement && other.control && other.control !== element) return true;
    if (!isField) return widgetRoleOf(other) === 'button';
    return other.matches('li, tr, [role=row]') && !other.contains(element) && other.querySelector('input') !== null;
  };
  let row = parentOf(element);
  for (let depth = 0; row && row !== document.body && depth < MAX_ROW_DEPTH; depth++, row = parentOf(row)) {
    if (realChildElementAt(row, MAX_ROW_CHILDREN)) return '';
    const { text, lead } = readContent(row, 'seen', MAX_BORROWED, isLeftOut);
    // A row's first cell may be only its number.
    if (text) return /\p{L}{2}/u.test(lead) ? lead : text.replace(/ \|$/, '');
    // Arrows beside a field, as in a calendar's header, step that field. Text from further off is not about them.
    if (!isField && row.querySelector('input, select') && /^(prev|next)/.test(purposeHintOf(element) ?? '')) return '';
  }
  return '';
}
