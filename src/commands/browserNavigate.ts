import * as z from 'zod';
import { showsPdf } from '../browser/extract/files';
import { LOAD_STAGES } from '../browser/loadState';
import { navigate, type HistoryAction } from '../browser/navigate';
import { statusOfPage } from '../browser/pageRequest';
import { TillerError } from '../protocol/errors';
import { recordNavigation } from '../recording/tabSteps';
import { admitUrl } from './admit';
import { replyOnArrival } from './challenge/meetChallenge';
import { defineCommand, tabAddress, type Call, type TabAddress } from './command';
import { openedPdfReply } from './extract/readerReply';
import { arrivalOutput } from './outputs/contentOutputs';
import { snapshotReply } from './replies/snapshotReply';

export const browserNavigate = defineCommand({
  name: 'browser_navigate',
  title: 'Navigate',
  description: 'Open a url, or go back, forward or reload. Returns a snapshot with refs.',
  effect: 'write',
  core: true,
  leavesPage: true,
  input: {
    url: z.string().optional(),
    action: z.enum(['back', 'forward', 'reload']).optional(),
    waitUntil: z.enum(LOAD_STAGES).optional(),
    ...tabAddress,
  },
  output: () => ({ ...arrivalOutput(), status: z.int().optional(), isLoading: z.boolean() }),
  scope: () => 'read',
  async run(call, { url, action, waitUntil, ...address }) {
    // Admitted first, so that a refused address starts no browser.
    const where = await destinationOf(call, address, url, action);
    return call.onTab(address, async (turn) => {
      call.progress(where instanceof URL ? `Opening ${where.host}` : `Going ${where}`);
      turn.tab.session.control.withdrawRequest(turn.tab);
      await recordNavigation(turn.tab, where, () => navigate(turn, where, waitUntil));
      const isShort = waitUntil !== undefined && !turn.tab.dialog && !turn.tab.load.hasReached(waitUntil);
      const remarks = isShort ? [`The page did not reach ${waitUntil} in time.`] : [];
      const isLoading = !turn.tab.dialog && !turn.tab.load.hasReached('domcontentloaded');
      const framing = { remarks, data: { status: statusOfPage(turn.tab), isLoading } };
      if (turn.tab.notices.has('download')) {
        remarks.push('To read a downloaded PDF or text, pass its path as url to browser_extract.');
      } else if (showsPdf(turn.tab)) return openedPdfReply({ ...call, turn }, framing);
      return replyOnArrival(call, turn, framing, snapshotReply);
    });
  },
});

async function destinationOf(
  call: Call,
  address: TabAddress,
  url?: string,
  action?: HistoryAction,
): Promise<URL | HistoryAction> {
  if (url !== undefined && action === undefined) return admitUrl(call, url, address);
  if (action !== undefined && url === undefined) return action;
  throw new TillerError('invalid_input', 'Give either a url or an action: back, forward or reload.');
}
