import { REDACTED } from '../policy/redaction/spans';
import { TillerError } from '../protocol/errors';
import type { Box, ElementId, TextMatch } from '../protocol/pageApi';
import { shorten } from '../protocol/shorten';
import { ignoreDocumentGone, type PageDocument } from './pageDocument';
import { withoutGuesses } from './secrets/withoutGuesses';
import { readPage } from './snapshot/readPage';
import { plainText, renderControl, type Line } from './snapshot/renderLine';
import type { Tab } from './tab';
import type { Turn } from './turn';

/** One element, in whichever frame. */
export interface Target {
  document: PageDocument;
  id: ElementId;
}

export type FoundTarget = Target & TextMatch;

const CHOICES_NAMED = 6;
const MAX_CHOICE_NAME = 60;

/** Takes a ref with or without the brackets that it has in a snapshot. */
export function parseRef(text: string): string | undefined {
  return /^\s*[[(@]?(e\d+)[\])]?\s*$/.exec(text)?.[1];
}

export function targetOfRef(tab: Tab, text: string): Target {
  const ref = parseRef(text);
  if (!ref) {
    const given = JSON.stringify(shorten(text, MAX_CHOICE_NAME));
    throw new TillerError('invalid_input', `${given} is not a ref. Take one such as e12 from a snapshot.`);
  }
  for (const document of tab.documents.live) {
    const id = document.refs.idOf(ref);
    if (id !== undefined) return { document, id };
  }
  const holder = tab.session.tabs.find(({ documents }) =>
    documents.live.some(({ refs }) => refs.idOf(ref) !== undefined),
  );
  if (holder) throw new TillerError('stale_ref', `${ref} belongs to tab ${holder.id}, not ${tab.id}. Pass that tab.`);
  throw new TillerError(
    'stale_ref',
    `${ref} is not on the page now: its element has changed or gone. Take a new snapshot.`,
  );
}

/** Every visible control and text that goes by this text, in any visible frame, best first. */
export async function findTargets(turn: Turn, text: string): Promise<FoundTarget[]> {
  const { documents, lines } = await readPage(turn);
  if (couldOnlyMatchMasked(lines, text)) return [];
  const inDocument = async (document: PageDocument): Promise<FoundTarget[]> => {
    const matches = await turn.call(document, 'findByText', text).catch(ignoreDocumentGone);
    return (await withoutGuesses(turn, document, matches ?? [], text)).map((match) => ({ ...match, document }));
  };
  return (await Promise.all(documents.map(inDocument))).flat().sort((a, b) => a.rank - b.rank);
}

/** The page is searched as it is, so a match inside a masked value would let that be guessed a character at a time. */
function couldOnlyMatchMasked(lines: Line[], text: string): boolean {
  if (!lines.some((line) => line.text.includes(REDACTED))) return false;
  const squeezed = (words: string): string => words.toLowerCase().replace(/\s+/g, '');
  return !squeezed(lines.map(plainText).join('')).includes(squeezed(text));
}

/** The one best match. Tiller never guesses between equals. */
export function onlyBest(matches: FoundTarget[], text: string): FoundTarget {
  const [best] = matches;
  const quoted = JSON.stringify(shorten(text, MAX_CHOICE_NAME));
  if (!best) throw new TillerError('not_found', `Nothing visible on the page reads ${quoted}. Take a snapshot.`);
  const equals = matches.filter(({ rank }) => rank === best.rank);
  if (equals.length === 1) return best;
  const choices = equals.slice(0, CHOICES_NAMED).map(({ document, id, role, name }) => {
    return renderControl({ id, role, name: shorten(name, MAX_CHOICE_NAME) }, document.refs.refOf(id));
  });
  const more = equals.length > CHOICES_NAMED ? ', and more' : '';
  throw new TillerError('ambiguous', `Several things read ${quoted}: ${choices.join(', ')}${more}. Use a ref.`);
}

/** Where elements of one document are in the tab's viewport, as it is scrolled now. Null for one that has no box. */
export async function boxesOf(turn: Turn, document: PageDocument, ids: ElementId[]): Promise<(Box | null)[]> {
  return boxesInTab(turn, document, await turn.call(document, 'boxes', ids));
}

/** Maps boxes in a document's own viewport to the tab's. */
export async function boxesInTab(turn: Turn, document: PageDocument, own: (Box | null)[]): Promise<(Box | null)[]> {
  let boxes = own;
  for (let owner = document.owner; owner; owner = owner.document.owner) {
    boxes = await turn.call(owner.document, 'boxesThroughFrame', owner.id, boxes);
  }
  return boxes;
}
