import type { Control } from '../protocol/pageApi';
import { shorten } from '../protocol/shorten';
import { undrawnRowsNoteOf } from './grids';
import { chosenHintOf, purposeHintOf } from './markupHints';
import type { Naming } from './names';
import { idFor } from './registry';
import { formatsNoteOf } from './richText';
import { isPassword, statesOf, valueOf } from './states';
import { tidy, withoutUnseen } from './text';
import { isWithheld } from './typedFields';

const MAX_VALUE = 2000;
const MAX_OPTIONS = 10;
const HINTED_ROLES = new Set(['button', 'clickable', 'checkbox', 'draggable']);
const CHOSEN_STATES = new Set(['checked', 'pressed', 'selected', 'current', 'expanded']);

/** `isAskedFor`: the snapshot is of this element alone, so nothing of it is cut. */
export function describeControl(element: Element, role: string, naming: Naming, isAskedFor: boolean): Control {
  const { name, shows, isBorrowed } = naming;
  const control: Control = { id: idFor(element, { role, name }), role, name };
  const states = statesOf(element, role);
  const value = withoutUnseen(valueOf(element, role));

  if (isPassword(element)) states.unshift(value ? 'password filled' : 'password');
  else if (isWithheld(element)) states.unshift('filled by a person');
  else if (value) control.value = isAskedFor ? value : shorten(value, MAX_VALUE);

  const placeholder = value ? '' : tidy(element.getAttribute('placeholder'));
  if (shows) control.shows = shows;
  else if (placeholder && placeholder !== name) control.shows = placeholder;

  const note = noteOn(element, role, states);
  if (note) states.push(note);
  const hint = isBorrowed && HINTED_ROLES.has(role) ? purposeHintOf(element) : undefined;
  if (hint) states.unshift(`(${hint})`);
  if (states.length > 0) control.states = states;

  if (element instanceof HTMLSelectElement) {
    const options = optionsOf(element).map(({ label }) => tidy(label));
    control.options = isAskedFor ? options : options.slice(0, MAX_OPTIONS);
    if (options.length > control.options.length) control.moreOptions = options.length - control.options.length;
  }
  return control;
}

/** What a person sees of it that neither its name, its value nor its declared states tell. */
function noteOn(element: Element, role: string, states: string[]): string | undefined {
  switch (role) {
    case 'table':
    case 'grid':
    case 'treegrid':
      return undrawnRowsNoteOf(element);
    case 'textbox':
      return isWithheld(element) ? undefined : formatsNoteOf(element);
    case 'button':
    case 'link':
    case 'tab':
    case 'clickable': {
      const hint = chosenHintOf(element);
      return hint && !states.some((state) => CHOSEN_STATES.has(state)) ? `(${hint})` : undefined;
    }
    default:
      return undefined;
  }
}

export function optionsOf(select: HTMLSelectElement): HTMLOptionElement[] {
  const isShown = (option: HTMLOptionElement): boolean => !option.hidden && option.style.display !== 'none';
  return [...select.options].filter((option) => isShown(option) && tidy(option.label));
}
