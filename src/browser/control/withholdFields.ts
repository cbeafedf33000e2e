import type { PageLine, Part } from '../../protocol/pageApi';
import type { PageDocument } from '../pageDocument';
import type { Tab } from '../tab';
import type { Hold } from './hold';

const reviewedAfter = new WeakMap<PageDocument, Hold>();

/** Has the page script treat the fields that hold a person's typing as it treats passwords. */
export async function withholdFields(tab: Tab, document: PageDocument): Promise<void> {
  const { control } = tab.session;
  const { typed } = control;
  if (typed.isEmpty) return;
  // A digit or two is the person's only in the page as they left it. Anywhere else it is chance.
  const hold = control.lastHoldOn(tab);
  const isAsLeft = hold !== undefined && reviewedAfter.get(document) !== hold && tab.load.committedAt <= hold.endedAt;
  const values = await document.call('offerFields');
  const isTyped = (value: string): boolean => typed.isIn(value) || (isAsLeft && typed.has(value.trim()));
  const indexes = values.flatMap((value, index) => (isTyped(value) ? index : []));
  await document.call('withholdFields', indexes);
  if (hold && hold.endedAt !== Infinity) reviewedAfter.set(document, hold);
}

/** Masks what a page repeats of a person's typing, before anything searches, compares or cuts it. */
export function maskLines({ session }: Tab, lines: PageLine[]): void {
  const { typed } = session.control;
  if (typed.isEmpty) return;
  const maskPart = (part: Part): Part => {
    if (typeof part === 'string') return typed.mask(part);
    const { name, value, shows } = part;
    return { ...part, name: typed.mask(name), value: value && typed.mask(value), shows: shows && typed.mask(shows) };
  };
  for (const line of lines) line.parts = line.parts.map(maskPart);
}
