import { shorten } from '../protocol/shorten';
import { readContent } from './content';
import { closestWhere, isWithin, lineageOf } from './flatTree';
import { coversViewport } from './overlays';
import { Refusal } from './refusal';
import { identify, quote } from './registry';
import { dialogRoleOf, isFrame, widgetRoleOf } from './roles';

const MAX_TEXT = 80;

/** Why the pointer cannot reach a target, given what it would hit instead. */
export function refusalFor(target: Element, blocker: Element | undefined): Refusal {
  const subject = `The ${quote(identify(target))}`;
  if (!blocker) return new Refusal('not_visible', `${subject} cannot be scrolled into view. Open what shows it first.`);
  const isInert = closestWhere(target, (element) => element.hasAttribute('inert')) !== undefined;
  if (isInert && isWithin(target, blocker) && !openDialog(target)) {
    return new Refusal('disabled', `${subject} is in an inert part of the page. Do what enables it first.`);
  }
  if (isWithin(target, blocker) && !isInert && getComputedStyle(document.body).pointerEvents !== 'none') {
    if (getComputedStyle(target).pointerEvents === 'none') {
      return new Refusal(
        'disabled',
        `${subject} ignores the pointer (pointer-events: none). Do what enables it first.`,
      );
    }
    if (!drawsVeil(blocker)) {
      return new Refusal('not_visible', `${subject} is cut off by what holds it. Open what shows it first.`);
    }
  }
  return new Refusal('covered', `${subject} is covered by ${describeBlocker(blocker, target)}. Deal with that first.`);
}

function drawsVeil(element: Element): boolean {
  const styles = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo));
  return styles.some(({ content, position }) => content !== 'none' && /absolute|fixed/.test(position));
}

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
