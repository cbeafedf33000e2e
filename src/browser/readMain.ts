import { DocumentGone, type PageDocument } from './pageDocument';
import type { Turn } from './turn';

const MAX_TRIES = 5;

/** Reads a tab's own document, and starts again if the page goes on to another meanwhile. */
export async function readMain<Result>(turn: Turn, read: (main: PageDocument) => Promise<Result>): Promise<Result> {
  const { tab, options } = turn;
  for (let tries = 1; ; tries++) {
    try {
      return await turn.run(() => read(tab.documents.main));
    } catch (error) {
      if (!(error instanceof DocumentGone) || tries === MAX_TRIES) throw error;
      await turn.until(() => tab.load.hasReached('domcontentloaded'), options.settleTimeoutMs);
    }
  }
}
