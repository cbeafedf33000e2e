import { shorten } from '../protocol/shorten';
import { readContent } from './content';
import { closestWhere, isWithin, lineageOf } from './flatTree';
import { coversViewport } from './overlays';
import { identify, quote } from './registry';
import { dialogRoleOf, isFrame, widgetRoleOf } from './roles';

const MAX_TEXT = 80;

/** Names what lies over a target, as a person would point it out. */
export function describeBlocker(hit: Element, target: Element): string {
  const apart = [...lineageOf(hit)].filter((element) => !isWithin(target, element));
  const isPlaced = (element: Element): boolean => /fixed|absolute|sticky/.test(getComputedStyle(element).position);
  const layer = apart.find(dialogRoleOf) ?? apart.findLast(isPlaced) ?? apart.find(widgetRoleOf) ?? hit;
  const isBackdrop = coversViewport(layer.getBoundingClientRect());
  // A backdrop has no text: the dialog beside it has.
  const dialog = isBackdrop || apart.length === 0 ? openDialog(target) : undefined;
  const subject = dialog ?? layer;
  if (widgetRoleOf(subject) || isFrame(subject)) return quote(identify(subject));

  const isDialog = dialogRoleOf(subject) !== undefined;
  const id = subject.getAttribute('id');
  const markup = `<${subject.localName}${id ? `#${shorten(id, MAX_TEXT)}` : ''}>`;
  const kind = isDialog ? quote(identify(subject)) : `${isBackdrop ? 'overlay ' : ''}${markup}`;
  const text = isWithin(target, subject) ? '' : shorten(readContent(subject, 'seen', MAX_TEXT).text, MAX_TEXT);
  return text ? `${kind} that reads ${JSON.stringify(text)}` : kind;
}

/** The open dialog that the target is not in. */
export function openDialog(
  target: Element,
  selector = 'dialog[open], [role=dialog], [role=alertdialog]',
): Element | undefined {
  const ownDialog = closestWhere(target, (element) => element.matches(selector));
  if (ownDialog) return undefined;
  const isShown = (dialog: Element): boolean =>
    dialog.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return [...document.querySelectorAll(selector)].findLast(isShown);
}
