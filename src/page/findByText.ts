import type { Control, TextMatch } from '../protocol/pageApi';
import { CHECK_ROLES, FIELD_ROLES, INFERRED_ROLES, isInteractive } from '../protocol/roles';
import { refreshDelegation } from './delegation';
import { isWithin, parentOf } from './flatTree';
import { nameOf } from './names';
import { findFront } from './overlays';
import { identify, idFor } from './registry';
import { findInEditor, forgetSoughtWords } from './richText';
import { isEditingHost } from './roles';
import { tidy } from './text';
import { Walker } from './walker';

const MAX_MATCHES = 20;
const RANK = { exactControl: 0, exactText: 2, partOfControl: 4, partOfText: 6, inEditor: 8 };
const BEHIND_OVERLAY = 1;
/** The first puts a match just after other controls, and the second just after plain text. */
const BORROWED = { byField: 0.25, byOther: 2.25 };

/** The visible controls and texts that go by this text, best first. */
export function findByText(text: string): TextMatch[] {
  refreshDelegation();
  const walker = new Walker();
  walker.walk();
  const wanted = tidy(text).toLowerCase();
  const rankOf = (texts: (string | undefined)[], exact: number, partial: number): number | undefined => {
    const candidates = texts.map((candidate) => tidy(candidate).toLowerCase());
    if (candidates.includes(wanted)) return exact;
    return candidates.some((candidate) => candidate.includes(wanted)) ? partial : undefined;
  };

  const ranks = new Map<Element, number>();
  for (const element of walker.textHolders) {
    const rank = rankOf([element.textContent], RANK.exactText, RANK.partOfText);
    if (rank !== undefined) ranks.set(element, rank);
  }
  // A text is found in every element around it too, and only the innermost is meant.
  for (const element of [...ranks.keys()]) {
    for (let outer = parentOf(element); outer; outer = parentOf(outer)) ranks.delete(outer);
  }
  for (const [element, { role, name, shows }] of walker.controls) {
    const rank = isInteractive(role)
      ? rankOf([name, shows], RANK.exactControl, RANK.partOfControl)
      : rankOf([name], RANK.exactText + BEHIND_OVERLAY / 2, RANK.partOfText + BEHIND_OVERLAY / 2);
    if (rank === undefined) continue;
    // A row or a bar that listens as a whole still tells its parts apart, so the click belongs on the very text.
    const part = rank === RANK.partOfControl && INFERRED_ROLES.has(role) ? partThatReads(element, wanted) : undefined;
    ranks.set(part ?? element, part ? RANK.exactText : rank + penaltyForBorrowing(element, role));
  }

  // What was typed counts last, so that a draft never competes with the page's own words.
  forgetSoughtWords();
  for (const editor of ranks.size === 0 ? editorsShowing(walker, wanted) : []) {
    for (const holder of findInEditor(editor, text)) ranks.set(holder, RANK.inEditor);
  }

  const { layers } = findFront(walker.layers, walker.probes);
  const isBehind = (element: Element): boolean =>
    layers.length > 0 && !layers.some((layer) => isWithin(element, layer.element));
  return [...ranks]
    .map(([element, rank]) => ({ element, rank: rank + (isBehind(element) ? BEHIND_OVERLAY : 0) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_MATCHES)
    .map(({ element, rank }) => {
      const { role, name } = walker.controls.get(element) ?? identify(element);
      return { id: idFor(element, { role, name }), role, name, rank };
    });
}

/** A field stands for the caption beside it. A row's "Delete" icon does not stand for the row's text. */
function penaltyForBorrowing(element: Element, role: string): number {
  if (!isInteractive(role) || !nameOf(element, role).isBorrowed) return 0;
  return FIELD_ROLES.has(role) || CHECK_ROLES.has(role) ? BORROWED.byField : BORROWED.byOther;
}

/** Goes by the value that a snapshot gives, so that text which is withheld or cut off cannot be guessed at. */
function editorsShowing({ controls }: Walker, lowerCaseText: string): Element[] {
  const showsText = ({ role, value }: Control): boolean =>
    role === 'textbox' && tidy(value).toLowerCase().includes(lowerCaseText);
  return [...controls].filter(([field, control]) => showsText(control) && isEditingHost(field)).map(([field]) => field);
}

function partThatReads(holder: Element, lowerCaseText: string): Element | undefined {
  const isSeen = (part: Element): boolean => part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const parts = [...holder.querySelectorAll('*:not(form)')];
  return parts.findLast((part) => tidy(part.textContent).toLowerCase() === lowerCaseText && isSeen(part));
}
