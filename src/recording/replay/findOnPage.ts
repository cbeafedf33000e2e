import { openFrame } from '../../browser/approvals/closedContent';
import { ignoreDocumentGone, type PageDocument } from '../../browser/pageDocument';
import { readPage } from '../../browser/snapshot/readPage';
import type { Target } from '../../browser/target';
import type { Turn } from '../../browser/turn';
import { TillerError } from '../../protocol/errors';
import { TEXT_KEYS, type Locator } from '../../protocol/locator';
import type { RunCheck, RunLocator } from '../../store/runFormat';
import { describeLocator } from '../describeStep';
import { filledIn, type SecretValues } from '../playable';

/** The one element that a locator finds now. The page must have been read, so that its shadow roots are known. */
export async function findOnPage(turn: Turn, locator: RunLocator, secrets: SecretValues): Promise<Target> {
  const place = await innermost(turn, withValues(locator, secrets));
  const [id, ...others] = place ? await turn.call(place.document, 'resolve', place.links) : [];
  if (!place || id === undefined) throw new TillerError('not_found', `The page has no ${describeLocator(locator)}.`);
  if (others.length > 0) throw new TillerError('ambiguous', `The page has more than one ${describeLocator(locator)}.`);
  return { document: place.document, id };
}

/** Those of the checks that do not hold now. */
export async function brokenChecks(turn: Turn, checks: RunCheck[], secrets: SecretValues): Promise<RunCheck[]> {
  if (turn.tab.load.isErrorPage) return checks;
  await readPage(turn);
  const holds = async ({ target, is, value }: RunCheck): Promise<boolean> => {
    const place = await innermost(turn, withValues(target, secrets));
    if (!place) return is === 'hidden';
    return turn.call(place.document, 'holds', { target: place.links, is, value: value && filledIn(value, secrets) });
  };
  const verdicts = await Promise.all(checks.map((check) => holds(check).catch(ignoreDocumentGone)));
  return checks.filter((_check, index) => !verdicts[index]);
}

async function innermost(
  turn: Turn,
  locator: Locator,
): Promise<{ document: PageDocument; links: Locator } | undefined> {
  let document: PageDocument | undefined = turn.tab.documents.main;
  let links: Locator = [];
  for (const link of locator) {
    links.push(link);
    if (!link.frame) continue;
    const [id, ...others]: number[] = await turn.call(document, 'resolve', links);
    if (id === undefined || others.length > 0) return undefined;
    const owner: Target = { document, id };
    document = await turn.run(() => openFrame(turn, owner));
    if (!document) return undefined;
    links = [];
  }
  return { document, links };
}

function withValues(locator: RunLocator, secrets: SecretValues): Locator {
  return locator.map((query) => {
    const { role, exact, visible, nth, frame } = query;
    const texts = TEXT_KEYS.flatMap((key) =>
      query[key] === undefined ? [] : [[key, filledIn(query[key], secrets)] as const],
    );
    return { role, exact, visible, nth, frame, ...Object.fromEntries(texts) };
  });
}
