import type { ListOption, Picker } from '../../protocol/liveApi';
import { announceChange } from '../fields';
import { focusedElement } from '../flatTree';
import { Refusal } from '../refusal';
import { identify } from '../registry';
import { plainBox } from './focusedField';

type Control = HTMLSelectElement | HTMLInputElement;

const PICKER_TYPES = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'color']);
const MAX_LABEL_LENGTH = 300;

/** The options are kept, since the page may reorder them while the person chooses. */
let asked: { control: Control; options: HTMLOptionElement[] } | undefined;

export function isPickerOpen(): boolean {
  return openControl() !== undefined;
}

export function openPicker(): Picker | undefined {
  const control = openControl();
  if (!control) return undefined;
  const options = control instanceof HTMLSelectElement ? [...control.options] : [];
  asked = { control, options };
  const common = { box: plainBox(control.getBoundingClientRect()), label: identify(control).name };
  if (control instanceof HTMLSelectElement) {
    return { ...common, kind: 'list', options: options.flatMap(describeOption), selectedIndex: control.selectedIndex };
  }
  const { type, value, min, max, step } = control;
  return { ...common, kind: 'value', type, value, min, max, step };
}

export function answerPicker(value: string): void {
  const { control, options = [] } = asked ?? {};
  const chosen = control instanceof HTMLSelectElement ? options[Number(value)] : control;
  if (!control || !chosen?.isConnected || chosen.matches(':disabled')) {
    throw new Refusal('not_found', 'The page changed while you were choosing, so nothing was set. Choose again.');
  }
  if (chosen instanceof HTMLOptionElement ? chosen.selected : chosen.value === value) return;
  if (chosen instanceof HTMLOptionElement) chosen.selected = true;
  else chosen.value = value;
  announceChange(control);
}

/** A button may open the picker of a control that does not have the focus. */
function openControl(): Control | undefined {
  if (!CSS.supports('selector(:open)')) return undefined;
  const root = focusedElement()?.getRootNode();
  const open = (root instanceof ShadowRoot ? root : document).querySelector('select:open, input:open');
  if (open instanceof HTMLInputElement) return PICKER_TYPES.has(open.type) ? open : undefined;
  // A list that the page has styled is drawn in the page.
  const isNative =
    open instanceof HTMLSelectElement && getComputedStyle(open, '::picker(select)').appearance !== 'base-select';
  return isNative ? open : undefined;
}

function describeOption(option: HTMLOptionElement, index: number): ListOption[] {
  const group = option.closest('optgroup');
  if ([option, group].some((part) => part && getComputedStyle(part).display === 'none')) return [];
  return [
    {
      index,
      label: option.label.slice(0, MAX_LABEL_LENGTH),
      group: group?.label.slice(0, MAX_LABEL_LENGTH),
      isDisabled: option.matches(':disabled'),
    },
  ];
}
