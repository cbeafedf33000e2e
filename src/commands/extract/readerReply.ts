import { hasCode, messageOf } from '../../protocol/errors';
import type { Reply, TabCall } from '../command';
import { pageReply, type Framing } from '../replies/pageReply';
import { NOTHING } from '../replies/snapshotReply';
import { extractionReply } from './extractionReply';
import { markdownExtraction } from './formats';

/** The main content as Markdown, with refs for its links. */
export function readerReply(call: TabCall, framing: Framing): Promise<Reply> {
  return extractionReply(call, { ...framing, format: 'markdown' }, async (reader) =>
    markdownExtraction(await reader.markdown('main', 'links'), 'Mode full has all.'),
  );
}

/** The text of the PDF that a navigation led to. One that cannot be read has still been opened, so is no error. */
export async function openedPdfReply(call: TabCall, framing: Framing): Promise<Reply> {
  try {
    return await readerReply(call, framing);
  } catch (error) {
    if (!hasCode(error, 'unsupported', 'too_large', 'network_error')) throw error;
    return pageReply(call.turn.tab, { ...framing, remarks: [...(framing.remarks ?? []), messageOf(error)] }, NOTHING);
  }
}
