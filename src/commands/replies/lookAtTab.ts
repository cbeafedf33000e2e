import { showsPdf } from '../../browser/extract/files';
import { explainErrorPage } from '../../browser/navigate';
import { readPage, type PageView, type Reader } from '../../browser/snapshot/readPage';
import type { Target } from '../../browser/target';
import { ignoreDialogOpen, tabWithDialog, type Turn } from '../../browser/turn';
import type { TabEvent } from './faultEvents';
import { takeEvents } from './tabEvents';

export interface Look {
  /** Undefined while a dialog or the browser's error page keeps the page from being read. */
  view: PageView | undefined;
  remarks: string[];
  events: TabEvent[];
}

/** Reads the tab, and gathers what its agent has to be told beside the page's content. */
export async function lookAtTab(turn: Turn, reader?: Reader, root?: Target): Promise<Look> {
  const { tab } = turn;
  const view = tab.load.isErrorPage ? undefined : await readPage(turn, root, reader).catch(ignoreDialogOpen);
  const isErrorPage = tab.load.isErrorPage;
  // The error page's own line tells of the request that failed.
  if (isErrorPage) tab.notices.take('failedRequest');
  const events = await takeEvents(turn);
  if (isErrorPage) {
    const { code, message } = explainErrorPage(turn);
    const remarks = ['The tab shows an error page. Go back, or navigate elsewhere.'];
    return { view: undefined, remarks, events: [`${code}: ${message}`, ...events] };
  }
  const remarks: string[] = [];
  const dialog = tabWithDialog(tab)?.dialog;
  if (dialog) {
    const text = dialog.type === 'prompt' ? ', with promptText' : '';
    remarks.push(`A dialog holds the page. Answer it with a "dialog" step: value accept or dismiss${text}.`);
  } else if (!tab.load.hasReached('domcontentloaded')) {
    remarks.push('The page is still loading.');
  }
  if (showsPdf(tab)) remarks.push('The tab shows a PDF. Read it with browser_extract.');
  return { view, remarks, events };
}
