import type { ControlKind, Intent } from '../../protocol/intentApi';
import { CHECK_ROLES, FIELD_ROLES, WIDGET_ROLES } from '../../protocol/roles';
import { shorten } from '../../protocol/shorten';
import { handleOf } from '../element/handles';
import { lent } from '../joined/lent';
import { tidy } from '../text';
import { isTextEntry } from '../typedFields';
import { descendantsOf, factsOfForm, formOf, isSubmitter, partsAround } from './forms';

/** The card shows less, but cuts only after masking, so that no part of a secret is left. */
const MAX_ROW_TEXT = 10_000;
/** More buttons than these around a field are a page's, not the field's. */
const MAX_OWN_BUTTONS = 8;
const MAX_BUTTON_DISTANCE = 5;
/** Libraries turn a link with one of these into a request that changes something. */
const SCRIPTED_LINK = '[onclick], [data-method], [data-turbo-method], [hx-post], [hx-put], [hx-patch], [hx-delete]';
const DELETING = '[data-method=delete i], [data-turbo-method=delete i], [hx-delete]';

/** What a press or a key on this element would reach. */
export function intentOf(hit: Element, by: 'pointer' | 'keys'): Intent {
  const control = controlOf(hit);
  const identity = lent.identify(control);
  const kind = kindOf(control, identity.role);
  const isField = kind === 'line' || kind === 'lines' || kind === 'toggle';
  const standsFor = isField ? (by === 'keys' ? buttonsFor(control) : []) : [control];
  const submits = isField ? by === 'keys' && control instanceof HTMLInputElement : isSubmitter(control);
  return {
    ...identity,
    handle: handleOf(control),
    kind,
    labels: [...standsFor.flatMap(labelsOf), ...(kind === 'other' && hit !== control ? labelsOf(hit) : [])],
    onlyNavigates: kind === 'link' && leadsToPage(control),
    row: rowOf(control),
    form: factsOfForm(control, submits ? (standsFor[0] ?? control) : undefined),
  };
}

/** The declared control around an element; else the nearest that listens for clicks; else the element. */
function controlOf(hit: Element): Element {
  const lineage = [...lent.lineageOf(hit)];
  for (const element of lineage) {
    if (element instanceof HTMLLabelElement && element.control) return element.control;
    if (WIDGET_ROLES.has(lent.widgetRoleOf(element) ?? '')) return element;
  }
  return lineage.find((element) => lent.roleOf(element, getComputedStyle(element)) === 'clickable') ?? hit;
}

function kindOf(control: Element, role: string): ControlKind {
  if (isSubmitter(control) || role === 'button' || role === 'menuitem') return 'button';
  if (isTextEntry(control)) return control instanceof HTMLInputElement ? 'line' : 'lines';
  if (role === 'textbox') return 'lines';
  if (role === 'link') return leadsToPage(control) ? 'link' : 'button';
  if (role === 'option' || role === 'treeitem') return 'choice';
  return CHECK_ROLES.has(role) || FIELD_ROLES.has(role) || role === 'tab' ? 'toggle' : 'other';
}

function leadsToPage(link: Element): boolean {
  if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) return false;
  return (
    /^https?:$/.test(link.protocol) && !/^#?$/.test(link.getAttribute('href') ?? '') && !link.matches(SCRIPTED_LINK)
  );
}

function labelsOf(control: Element): string[] {
  if (control.matches('html, body')) return [];
  const { name, shows, isBorrowed } = lent.nameOf(control, lent.identify(control).role);
  const own = isBorrowed ? '' : name;
  // An icon says nothing, so its markup has to.
  const hints = /\p{L}{2}/u.test(own) ? [] : [control, ...descendantsOf(control).slice(0, 3)].flatMap(hintsOf);
  const marks = [control.matches(DELETING) ? 'delete' : '', /[🗑🚮]/u.test(own) ? 'delete' : ''];
  return [own, shows ?? '', tidy(control.getAttribute('title')), ...hints, ...marks].filter(Boolean);
}

function hintsOf(element: Element): string[] {
  const names = ['class', 'id', 'name', 'data-testid', 'data-icon', 'data-action', 'data-tooltip'];
  return names.flatMap((name) => element.getAttribute(name)?.replace('paper-plane', 'send').split(/\s+/) ?? []);
}

/** The buttons that Enter in a field may stand for: its form's default one, or else those beside it. */
function buttonsFor(field: Element): Element[] {
  const form = formOf(field);
  const submitter = form && [...Reflect.get(HTMLFormElement.prototype, 'elements', form)].find(isSubmitter);
  if (submitter) return [submitter];
  for (const part of partsAround(field).slice(0, MAX_BUTTON_DISTANCE)) {
    const buttons = descendantsOf(part).filter(
      (element) =>
        lent.widgetRoleOf(element) === 'button' && element.checkVisibility() && rowAround(element) === rowAround(field),
    );
    if (buttons.length > 0) return buttons.length > MAX_OWN_BUTTONS ? [] : buttons;
  }
  return [];
}

function rowAround(element: Element): Element | undefined {
  return [...lent.lineageOf(element)].find((ancestor) => ancestor.matches('li, tr, [role=row], [role=listitem]'));
}

function rowOf(control: Element): string {
  const row = rowAround(control);
  return row instanceof HTMLElement ? shorten(tidy(row.innerText), MAX_ROW_TEXT) : '';
}
