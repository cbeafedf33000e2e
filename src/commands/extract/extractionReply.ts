import { PageReader } from '../../browser/extract/pageReader';
import { explainErrorPage } from '../../browser/navigate';
import { targetOfRef } from '../../browser/target';
import type { Reply, TabCall } from '../command';
import { pagedReply } from '../replies/pageReply';
import { takeEvents } from '../replies/tabEvents';
import type { Extraction } from './formats';

export interface PageRequest {
  ref: string | undefined;
  maxChars: number | undefined;
  field?: string;
}

/** Extracts from the tab's page, and says what the agent has to know beside the result. */
export async function extractionReply(
  { turn, host }: TabCall,
  { ref, maxChars, field }: PageRequest,
  extract: (reader: PageReader) => Promise<Extraction>,
): Promise<Reply> {
  const { tab } = turn;
  if (tab.load.isErrorPage) throw explainErrorPage(turn);
  const reader = new PageReader(turn, host.assetsDir, ref === undefined ? undefined : targetOfRef(tab, ref));
  const { text, data, remarks = [] } = await extract(reader);
  if (!text) remarks.push('Nothing of this kind is visible.');
  if (reader.silentFrames > 0) remarks.push(`Frames left out because they did not answer: ${reader.silentFrames}.`);
  if (!tab.load.hasReached('domcontentloaded')) remarks.push('The page is still loading.');
  return pagedReply(tab, text, { maxChars, field, data, remarks, events: await takeEvents(turn) });
}
