import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import { ignoreDocumentGone } from '../pageDocument';
import { refuseWhileShown } from '../secrets/keepWhole';
import { readPage } from '../snapshot/readPage';
import type { Turn } from '../turn';

const ANSWER_LIMIT_MS = 5000;

/** Takes a picture while the fields that hold a person's typing or a secret are drawn as grey boxes. */
export async function whileCovered<Result>(turn: Turn, capture: () => Promise<Result>): Promise<Result> {
  const { documents, session } = turn.tab;
  if (session.control.typed.isEmpty) return capture();
  const cover = (isCovered: boolean): Promise<unknown> =>
    Promise.all(documents.live.map((document) => document.call('coverWithheld', isCovered).catch(ignoreDocumentGone)));
  try {
    // Reading finds the frames, and their fields.
    const covering = readPage(turn)
      .then(() => refuseWhileShown(turn, 'A picture', 'none'))
      .then(() => turn.run(() => cover(true)));
    if (!(await within(ANSWER_LIMIT_MS, covering))) {
      throw new TillerError('timeout', 'The page is too busy to cover what a person typed in it. Try again.');
    }
    return await capture();
  } finally {
    // A page that is stuck must not hold up the reply.
    void Promise.allSettled([cover(false)]);
  }
}
