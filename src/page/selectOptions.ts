import type { ElementId } from '../protocol/pageApi';
import { optionsOf } from './controls';
import { announceChange, fieldIn } from './fields';
import { Refusal } from './refusal';
import { identify, quote, verifiedElement } from './registry';
import { tidy } from './text';

const OPTIONS_NAMED = 30;

export function chooseOption(id: ElementId, value: string): void {
  const select = fieldIn(verifiedElement(id));
  if (!(select instanceof HTMLSelectElement)) return;
  const chosen = choicesIn(select, value).map((wanted) => {
    const option = findOption(select, wanted);
    if (option?.matches(':disabled')) {
      throw new Refusal('disabled', `The option ${JSON.stringify(option.label)} is disabled.`);
    }
    if (option) return option;
    const labels = optionsOf(select).map(({ label }) => JSON.stringify(tidy(label)));
    const more = labels.length > OPTIONS_NAMED ? ', and more: take a snapshot of its ref' : '';
    const known = `Its options are ${labels.slice(0, OPTIONS_NAMED).join(', ')}${more}`;
    throw new Refusal('not_found', `The ${quote(identify(select))} has no option ${JSON.stringify(wanted)}. ${known}.`);
  });
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
}

/** A list that takes several options gets them parted by commas or lines, unless the whole value names one. */
export function choicesIn(select: HTMLSelectElement, value: string): string[] {
  if (!select.multiple || findOption(select, value)) return [value];
  return value.split(/[,\n]/).filter((part) => part.trim());
}

export function findOption(select: HTMLSelectElement, wanted: string): HTMLOptionElement | undefined {
  const options = [...select.options];
  const label = tidy(wanted);
  return (
    options.find((option) => tidy(option.label) === label) ??
    options.find((option) => option.value === wanted) ??
    options.find((option) => tidy(option.label).toLowerCase() === label.toLowerCase())
  );
}
