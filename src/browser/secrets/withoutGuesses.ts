import type { TextMatch } from '../../protocol/pageApi';
import { ignoreDocumentGone, type PageDocument } from '../pageDocument';
import { says } from '../snapshot/findLines';
import type { Turn } from '../turn';

/** Drops the matches that lie within a secret. Each would be a yes to a guess at its next character. */
export async function withoutGuesses(
  turn: Turn,
  document: PageDocument,
  matches: TextMatch[],
  sought: string,
): Promise<TextMatch[]> {
  const { secrets } = turn.tab.session;
  if (secrets.isEmpty || matches.length === 0) return matches;
  const ids = matches.map(({ id }) => id);
  const texts = await turn.call(document, 'textsOf', ids).catch(ignoreDocumentGone);
  return matches.filter(({ name }, index) => {
    const text = `${name}\n${texts?.[index] ?? ''}`;
    const masked = secrets.mask(text);
    return masked === text || says(masked, sought);
  });
}
