import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import { CHOICE_ROLES, FIELD_ROLES } from '../../protocol/roles';
import { readPage } from '../snapshot/readPage';
import { isControl } from '../snapshot/renderLine';
import { findTargets, onlyBest, targetOfRef, type FoundTarget, type Target } from '../target';
import type { Turn } from '../turn';
import { focusOn } from './keyActions';
import { insertText, pressKey } from './keyboard';
import { nextFrames, noted } from './locate';
import { clickOn } from './mouse';
import type { StepContext } from './step';
import { notesOf } from './stepNotes';

const OPENING_MS = 300;
const FILTERING_MS = 700;
const MAX_SCREENS = 200;
const CHOICES_NAMED = 30;

/** Opens a list that the page draws itself, finds the option as a person would, and clicks it. */
export async function chooseCustom(
  { turn, settler }: StepContext,
  list: Target,
  facts: ElementFacts,
  value: string,
): Promise<void> {
  const isOpen = facts.role === 'listbox' || facts.role === 'radiogroup' || facts.isExpanded;
  // What was there before the list opened is no option of it, whatever it reads.
  const earlier = await findTargets(turn, value);
  const earlierRefs = await shownRefs(turn);
  const findOptions = async (): Promise<FoundTarget[]> => {
    const matches = (await findTargets(turn, value)).filter(
      (match) => !isSame(match, list) && !FIELD_ROLES.has(match.role),
    );
    const fresh = matches.filter((match) => !earlier.some((other) => isSame(match, other)));
    const candidates = isOpen ? await ownOptions(turn, list, matches) : fresh;
    const declared = candidates.filter(({ role }) => CHOICE_ROLES.has(role));
    return declared.length > 0 ? declared : candidates;
  };
  const newRefs = async (): Promise<string[]> => [...(await shownRefs(turn))].filter((ref) => !earlierRefs.has(ref));
  const optionsAfter = async (input: () => Promise<void>, patienceMs: number): Promise<FoundTarget[]> => {
    await settler.watch(list.document);
    await input();
    await settler.settle(patienceMs);
    return findOptions();
  };

  notesOf(turn)?.way(isOpen ? 'openList' : 'list');
  let options = isOpen ? await findOptions() : await optionsAfter(() => clickOn(turn, list), OPENING_MS);
  if (options.length === 0 && facts.entry === 'text' && !facts.isReadOnly) {
    notesOf(turn)?.way('search');
    await focusOn(turn, list, 'all');
    options = await optionsAfter(() => insertText(turn, value), FILTERING_MS);
  }
  if (options.length === 0 && !isOpen && facts.role === 'combobox' && (await newRefs()).length === 0) {
    notesOf(turn)?.way('arrowDown');
    options = await optionsAfter(() => pressKey(turn, 'ArrowDown'), OPENING_MS);
  }
  if (options.length === 0) {
    const parts = (await newRefs()).map((ref) => targetOfRef(turn.tab, ref));
    options = await scrollFor(turn, [list, ...parts], findOptions);
  }
  if (options.length === 0) throw await noSuchOption(turn, value);
  await clickOn(turn, noted(turn, 'to', onlyBest(options, value)));
}

async function shownRefs(turn: Turn, within?: Target): Promise<Set<string>> {
  return new Set((await readPage(turn, within)).lines.flatMap(({ refs }) => refs));
}

/** The matches inside an open list; or, since many draw their options elsewhere, any that are options. */
async function ownOptions(turn: Turn, list: Target, matches: FoundTarget[]): Promise<FoundTarget[]> {
  const inside = await shownRefs(turn, list);
  const own = matches.filter(({ document, id }) => inside.has(document.refs.refOf(id)));
  return own.length > 0 || inside.size > 1 ? own : matches.filter(({ role }) => CHOICE_ROLES.has(role));
}

/** A long list may draw only the rows that are in view. */
async function scrollFor(turn: Turn, parts: Target[], find: () => Promise<FoundTarget[]>): Promise<FoundTarget[]> {
  const facts = await Promise.all(parts.map(({ document, id }) => turn.call(document, 'facts', id)));
  const scroller = parts.find((_part, index) => facts[index]?.scrolls);
  for (let screen = 0; scroller && screen < MAX_SCREENS; screen++) {
    const { moved } = await turn.call(scroller.document, 'scroll', scroller.id, screen === 0 ? 'top' : 'down', null);
    if (!moved && screen > 0) break;
    await nextFrames(turn, 2);
    const options = await find();
    if (options.length > 0) return options;
  }
  return [];
}

function isSame(a: Target, b: Target): boolean {
  return a.document === b.document && a.id === b.id;
}

async function noSuchOption(turn: Turn, value: string): Promise<TillerError> {
  const { lines } = await readPage(turn);
  const choices = lines
    .flatMap(({ source }) => source.parts.filter(isControl))
    .filter(({ role }) => CHOICE_ROLES.has(role));
  const named = choices.slice(0, CHOICES_NAMED).map(({ name }) => JSON.stringify(name));
  const known = named.length > 0 ? `It shows ${named.join(', ')}.` : 'Click it, and choose from what appears.';
  return new TillerError('not_found', `The list has no option ${JSON.stringify(value)}. ${known}`);
}
