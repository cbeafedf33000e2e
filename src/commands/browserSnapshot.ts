import * as z from 'zod';
import { findLines } from '../browser/snapshot/findLines';
import { readUnlessStill } from '../browser/snapshot/readPage';
import { controlsOnly } from '../browser/snapshot/renderLine';
import { targetOfRef } from '../browser/target';
import { ignoreDialogOpen, type Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { defineTabCommand, type Reply } from './command';
import { readerReply } from './extract/readerReply';
import { arrivalOutput, markdownOutput } from './outputs/contentOutputs';
import { changesReply } from './replies/changesReply';
import { lookAtTab } from './replies/lookAtTab';
import { continuedReply, pagedReply, pageReply, paging } from './replies/pageReply';
import { markSeen, NOTHING, snapshotOf } from './replies/snapshotReply';

const MAX_FIND_LENGTH = 1000;

interface Request {
  mode: 'full' | 'interactive';
  find: string | undefined;
  ref: string | undefined;
  maxChars: number | undefined;
}

export const browserSnapshot = defineTabCommand({
  name: 'browser_snapshot',
  title: 'Read the page',
  description:
    'Read the page as text with refs. interactive: controls only. reader: the article. diff: changes since you last looked.',
  effect: 'read',
  core: true,
  input: {
    mode: z.enum(['full', 'interactive', 'reader', 'diff']).optional(),
    find: z.string().trim().min(1).max(MAX_FIND_LENGTH).optional().describe('Only lines with this text'),
    ref: z.string().optional().describe('Only this part'),
    ...paging,
  },
  output: () => ({ ...arrivalOutput(), ...markdownOutput(), matches: z.int().optional() }),
  async run(call, { mode = 'full', find, ref, maxChars, cursor }) {
    const { turn } = call;
    if (cursor !== undefined) return continuedReply(turn.tab, cursor, { maxChars });
    if (mode === 'full' || mode === 'interactive') return read(turn, { mode, find, ref, maxChars });
    if (find !== undefined || ref !== undefined) {
      throw new TillerError('invalid_input', `find and ref do not go with mode ${mode}. Use full or interactive.`);
    }
    return mode === 'reader' ? readerReply(call, { maxChars }) : changesReply(turn, { maxChars });
  },
});

async function read(turn: Turn, { mode, find, ref, maxChars }: Request): Promise<Reply> {
  const { tab } = turn;
  const root = ref === undefined ? undefined : targetOfRef(tab, ref);
  if (root) await turn.call(root.document, 'verify', root.id).catch(ignoreDialogOpen);
  const { view, remarks, events } = await lookAtTab(turn, readUnlessStill, root);
  const framing = { maxChars, remarks, events };
  if (!view) return pageReply(tab, framing, NOTHING);

  const lines = mode === 'full' ? view.lines : view.lines.flatMap((line) => controlsOnly(line) ?? []);
  if (find !== undefined) {
    const { count, lines: found } = findLines(lines, find);
    remarks.push(count === 1 ? '1 line matches.' : `${count === 0 ? 'No' : count} lines match.`);
    return pagedReply(tab, found.join('\n'), { ...framing, data: { matches: count } });
  }
  if (!root) markSeen(tab, view);
  const ifEmpty = mode === 'interactive' ? '(no controls)' : root && '(it is not visible)';
  return pageReply(tab, framing, snapshotOf(tab, lines, ifEmpty));
}
