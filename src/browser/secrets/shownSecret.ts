import type { FieldChoice } from '../../protocol/pageApi';
import { ignoreDocumentGone } from '../pageDocument';
import { readPage } from '../snapshot/readPage';
import type { Turn } from '../turn';

/** The name of a secret that is in the text of one of the tab's frames, or in one of these fields. */
export async function shownSecret(turn: Turn, fields: FieldChoice): Promise<string | undefined> {
  const { secrets } = turn.tab.session;
  if (secrets.isEmpty) return undefined;
  // Reading finds the frames, and their closed shadow roots.
  await readPage(turn);
  const texts = turn.tab.documents.live.map((document) =>
    turn.call(document, 'rawText', fields).catch(ignoreDocumentGone),
  );
  return secrets.firstIn((await Promise.all(texts)).join('\n'))?.name;
}
