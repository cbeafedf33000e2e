import { FIELD_ROLES, INFERRED_ROLES, isInteractive, WIDGET_ROLES } from '../protocol/roles';
import { shorten } from '../protocol/shorten';
import { borrowedName, MAX_BORROWED } from './borrowedName';
import { isClobbered } from './clobbering';
import { imageTextOf, readContent, type Content } from './content';
import { labelsFor } from './labelIndex';
import { roleOf, widgetRoleOf } from './roles';
import { tidy } from './text';

export interface Naming {
  name: string;
  /** Visible text that the name leaves out. */
  shows?: string;
  /** The name says all there is, so the element's content is not listed as well. */
  isLeaf: boolean;
  /** The name is only the text nearby. */
  isBorrowed?: boolean;
  /** It listens for the pointer, but all that it shows are other controls. */
  isMereWrapper?: boolean;
}

/** Past these lengths, a control is listed as a heading over its content. */
const MAX_WIDGET_TEXT = 600;
const MAX_CLICKABLE_TEXT = 120;
const MAX_LABEL = 300;
const MAX_CAPTION = 120;
const DEFAULT_BUTTON_TEXT: Record<string, string | undefined> = { submit: 'Submit', reset: 'Reset' };

export function nameOf(element: Element, role: string): Naming {
  const label = ariaLabelOf(element) || labelTextOf(element);
  if (element instanceof HTMLInputElement && role === 'button') {
    return withFallback(element, role, label || inputButtonText(element));
  }
  const isNativeField = element.matches('input, select, textarea, video, audio');
  if (isNativeField || FIELD_ROLES.has(role)) return nameOfField(element, role, label, isNativeField);
  if (WIDGET_ROLES.has(role) || ['clickable', 'hoverable', 'draggable', 'text'].includes(role)) {
    return nameFromContent(element, role, label);
  }
  const own = label || captionOf(element) || tidy(element.getAttribute('title'));
  return { name: own || (role === 'droptarget' ? textOfDropTarget(element) : ''), isLeaf: false };
}

/** Its own first words, or the caption before it. Under the name of an item in it, it would be taken for that item. */
function textOfDropTarget(element: Element): string {
  const isItem = (inner: Element): boolean => isInteractive(roleOf(inner, getComputedStyle(inner)) ?? '');
  const leadOf = (holder: Element): string =>
    shorten(readContent(holder, 'seen', MAX_BORROWED, isItem).lead, MAX_BORROWED);
  const caption = element.previousElementSibling;
  const isCaption = caption && !isClobbered(caption) && caption.checkVisibility({ opacityProperty: true });
  return leadOf(element) || (isCaption && !isItem(caption) ? leadOf(caption) : '');
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!element.matches('input, select, textarea, button') && !element.localName.includes('-')) return [];
  const around = element.closest('label');
  // `for` needs an id. Chromium searches the whole tree for each element's `labels`, so they are indexed once instead.
  const id = element.getAttribute('id');
  const pointing = id ? labelsFor(element.getRootNode(), id) : [];
  return [...new Set([...(around ? [around] : []), ...pointing])].filter((label) => label.control === element);
}

/** The elements that its `aria-labelledby` names. */
export function labellersOf(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby')?.trim().split(/\s+/);
  const root = ids && element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

export function ariaLabelOf(element: Element): string {
  const texts = labellersOf(element).map((source) => textOfLabel(source, element));
  return shorten(tidy(texts.join(' ')) || tidy(element.getAttribute('aria-label')), MAX_LABEL);
}

function labelTextOf(element: Element): string {
  const texts = labelsOf(element).map((label) => textOfLabel(label, element));
  return shorten(tidy(texts.join(' ')), MAX_LABEL);
}

function textOfLabel(label: Element, named: Element): string {
  // A list's button is often labelled by itself too, to have its value read out. Here the value stands apart.
  if (named.contains(label) && FIELD_ROLES.has(widgetRoleOf(named) ?? '')) return '';
  const audience = label.checkVisibility({ visibilityProperty: true }) ? 'spoken' : 'any';
  return (
    tidy(label.getAttribute('aria-label')) || readContent(label, audience, MAX_LABEL, (inner) => inner === named).text
  );
}

function captionOf(element: Element): string {
  const caption = element.querySelector(':scope > caption, :scope > legend');
  return caption ? shorten(readContent(caption, 'seen', MAX_CAPTION).text, MAX_CAPTION) : '';
}

function inputButtonText(input: HTMLInputElement): string {
  return tidy(input.type === 'image' ? input.alt : input.value) || (DEFAULT_BUTTON_TEXT[input.type] ?? '');
}

function nameOfField(element: Element, role: string, label: string, isNative: boolean): Naming {
  const placeholder = ['placeholder', 'aria-placeholder', 'data-placeholder'].map((name) => element.getAttribute(name));
  const naming = withFallback(element, role, label || tidy(placeholder.find(Boolean)));
  // In the older pattern, a combobox wraps its own text field and list.
  const wrapsField = !isNative && role === 'combobox' && element.querySelector('input, [role=option]') !== null;
  return { ...naming, isLeaf: !wrapsField };
}

function nameFromContent(element: Element, role: string, label: string): Naming {
  const isInferred = INFERRED_ROLES.has(role);
  const limit = isInferred ? MAX_CLICKABLE_TEXT : MAX_WIDGET_TEXT;
  const content = firstWithText(element, limit, isInferred);
  if (content.isCut || content.holdsControls) {
    // Under the name of its first item, a list would be taken for that item.
    const holdsOnlyOthers = content.leadsWithItem || (!content.isCut && !content.hasOwnText);
    const isMereWrapper = role === 'clickable' && !label && holdsOnlyOthers;
    const name = label || shorten(content.lead, MAX_BORROWED);
    return { ...withFallback(element, role, name), isLeaf: false, isMereWrapper };
  }
  // A star or an arrow says less than its tooltip.
  const tooltip = content.text.length <= 2 && !/[\p{L}\p{N}]/u.test(content.text) ? element.getAttribute('title') : '';
  const naming = withFallback(element, role, label || tidy(tooltip) || content.text || imageTextOf(element));
  if (!label || !content.text) return naming;
  const seen = isInferred ? content.text : readContent(element, 'seen', limit).text;
  const addsNothing = !/[\p{L}\p{N}]/u.test(seen) || label.toLowerCase().includes(seen.toLowerCase());
  return addsNothing ? naming : { ...naming, shows: seen };
}

/** A declared control is named as a screen reader would name it. Any other is named by what shows, if anything does. */
function firstWithText(element: Element, limit: number, prefersSeen: boolean): Content {
  const first = readContent(element, prefersSeen ? 'seen' : 'spoken', limit);
  if (first.text || first.holdsControls) return first;
  return readContent(element, prefersSeen ? 'spoken' : 'seen', limit);
}

function withFallback(element: Element, role: string, name: string): Naming {
  const own = name || tidy(element.getAttribute('title')) || (FIELD_ROLES.has(role) ? '' : generatedWords(element));
  if (own) return { name: own, isLeaf: true };
  return { name: borrowedName(element, role), isLeaf: true, isBorrowed: true };
}

function generatedWords(element: Element): string {
  const contents = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content);
  return tidy(contents.map((content) => /^"(.*\p{L}.*)"$/u.exec(content)?.[1] ?? '').join(' '));
}
