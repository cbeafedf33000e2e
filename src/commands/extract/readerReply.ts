import type { Reply, TabCall } from '../command';
import { extractionReply } from './extractionReply';
import { markdownExtraction } from './formats';

/** The main content as Markdown, with refs for its links. */
export function readerReply(call: TabCall, maxChars: number | undefined): Promise<Reply> {
  return extractionReply(call, { ref: undefined, maxChars }, async (reader) =>
    markdownExtraction(await reader.markdown('main', 'links'), 'Mode full has all.'),
  );
}
