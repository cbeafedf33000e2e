import { TillerError } from '../../protocol/errors';
import { within } from '../../protocol/within';
import { withoutClosedFrames } from '../approvals/closedContent';
import { ignoreDocumentGone } from '../pageDocument';
import { refuseWhileShown } from '../secrets/keepWhole';
import { readPage } from '../snapshot/readPage';
import type { Turn } from '../turn';

const ANSWER_LIMIT_MS = 5000;

/** Takes a picture that shows no closed site, no secret and none of a person's typing. */
export function whileCovered<Result>(turn: Turn, capture: () => Promise<Result>): Promise<Result> {
  return withoutClosedFrames(turn, () => withoutTyping(turn, capture));
}

/** The fields that hold them are drawn as grey boxes meanwhile. */
async function withoutTyping<Result>(turn: Turn, capture: () => Promise<Result>): Promise<Result> {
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
