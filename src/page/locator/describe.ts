import type { Description, LocatorApi } from '../../protocol/locator';
import type { ElementId, Point } from '../../protocol/pageApi';
import { CHECK_ROLES, FIELD_ROLES } from '../../protocol/roles';
import { fieldIn } from '../fields';
import { closestWhere, elementAt, isWithin, parentOf } from '../flatTree';
import { intoFrame } from '../geometry';
import { listensFor } from '../listeners';
import { labelsOf, nameOf } from '../names';
import { pointIn } from '../rect';
import { elementOf, identify, idFor, withoutRetiring } from '../registry';
import { isFrame, widgetRoleOf } from '../roles';
import { choicesIn, findOption } from '../selectOptions';
import { checkedOf, isSecret } from '../states';
import { mayRevealOnHover, refreshStyleHints } from '../styleHints';
import { tidy } from '../text';
import { isVisible } from './ariaRole';
import { locatorOf } from './locatorOf';

const TOGGLES = 'input:is([type=checkbox], [type=radio])';
const SECRET_AUTOCOMPLETE = '[autocomplete*=cc-number], [autocomplete*=cc-csc], [autocomplete*=one-time-code]';
/** On something larger with no role, a press probably means its place as well. */
const MAX_PLAIN_HEIGHT_PX = 120;
const MAX_NAME_LENGTH = 200;
const SPOTS = [0.5, 0.2, 0.8];

export function describe(id: ElementId, choice: string | null): Description | null {
  const element = elementOf(id);
  if (!element) return null;
  // A value goes into the field that the element wraps.
  return descriptionOf(choice === null ? element : fieldIn(element), choice);
}

export function describeAt(point: Point): ReturnType<LocatorApi['describeAt']> {
  const hit = elementAt(point);
  if (!hit) return null;
  const idOf = (element: Element): ElementId => withoutRetiring(() => idFor(element, identify(element)));
  if (isFrame(hit)) return { frame: idOf(hit), point: intoFrame(hit, point) };
  const element = meantBy(hit);
  const description = descriptionOf(element, null);
  const { left, top, height } = element.getBoundingClientRect();
  const isSurface =
    element.matches('canvas, [type=range]') || (description.kind === 'other' && height > MAX_PLAIN_HEIGHT_PX);
  const position = {
    x: Math.round(point.x - left - element.clientLeft),
    y: Math.round(point.y - top - element.clientTop),
  };
  refreshStyleHints();
  const outer = parentOf(element);
  const revealer = outer && description.kind === 'control' ? closestWhere(outer, mayRevealOnHover) : undefined;
  return {
    ...description,
    id: idOf(element),
    position: isSurface ? position : undefined,
    revealer: revealer && locatorOf(revealer),
  };
}

/** A press on an icon or a label is meant for its control. */
function meantBy(hit: Element): Element {
  const control = closestWhere(hit, (element) => widgetRoleOf(element) !== undefined);
  const labelled = hit.closest('label')?.control;
  if (control) return control;
  if (labelled?.matches(TOGGLES)) return labelled;
  return hit instanceof SVGElement && !hit.textContent.trim() ? (hit.closest('svg') ?? hit) : hit;
}

function descriptionOf(element: Element, choice: string | null): Description {
  const role = widgetRoleOf(element);
  const isCovered = element.matches(TOGGLES) && isOutOfReach(element);
  // A page that draws its own checkbox leaves the pointer to the label.
  const label = isCovered ? labelsOf(element).find(isVisible) : undefined;
  return {
    locator: locatorOf(label ?? element),
    name: role && FIELD_ROLES.has(role) ? nameOf(element, role).name.slice(0, MAX_NAME_LENGTH) : '',
    kind: kindOf(element, role),
    isSecret: isSecret(element) || element.matches(SECRET_AUTOCOMPLETE),
    isChecked: checkedOf(element) === true,
    needsKeys: listensFor(element, 'keydown', 'keypress', 'keyup'),
    isCovered: isCovered && !label,
    clearPosition: choice === null && !isCovered ? clearPositionOf(element) : undefined,
    options: element instanceof HTMLSelectElement ? optionsFor(element, choice) : undefined,
  };
}

function kindOf(element: Element, role: string | undefined): Description['kind'] {
  if (element instanceof HTMLSelectElement) return 'list';
  if (role === undefined) return 'other';
  if (CHECK_ROLES.has(role)) return 'toggle';
  return element.matches(':read-write') ? 'field' : 'control';
}

function isOutOfReach(input: Element): boolean {
  const box = input.getBoundingClientRect();
  if (box.width <= 1 || box.right <= 0 || !isVisible(input)) return true;
  const hit = elementAt(pointIn(box));
  if (!hit) return getComputedStyle(input).opacity === '0' && labelsOf(input).length > 0;
  const holder = parentOf(input);
  return hit !== input && holder !== undefined && isWithin(hit, holder);
}

function clearPositionOf(element: Element): Point | undefined {
  const box = element.getBoundingClientRect();
  const isOwn = (hit: Element): boolean =>
    closestWhere(hit, (outer) => outer === element || widgetRoleOf(outer) !== undefined) === element;
  const middle = elementAt(pointIn(box));
  // Playwright finds its own way into a text that wraps.
  if (!middle || isOwn(middle) || element.getClientRects().length > 1) return undefined;
  const points = SPOTS.flatMap((down) => SPOTS.map((across) => pointIn(box, across, down)));
  const clear = points.find((point) => isOwn(elementAt(point) ?? middle));
  return clear && { x: Math.round(clear.x - box.left), y: Math.round(clear.y - box.top) };
}

function optionsFor(select: HTMLSelectElement, choice: string | null): string[] {
  if (choice === null) return [...select.options].map(({ label }) => tidy(label));
  const chosen = choicesIn(select, choice).flatMap((part) => findOption(select, part) ?? []);
  return chosen.map(({ label }) => tidy(label));
}
