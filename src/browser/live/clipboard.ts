import type { Copied, Pasted } from '../../protocol/liveApi';
import { runEditingCommand } from '../actions/keyboard';
import { ScratchPage } from '../scratchPage';
import type { Turn } from '../turn';
import { aside } from './aside';
import { focusedDocument } from './focus';
import { handOn } from './hand';

/** A page may fetch what it copies. What it writes later than this is not the person's doing. */
const COPY_LIMIT_MS = 1500;
/** No server can have this name, and the browser asks none for it. */
const READER = new URL('https://clipboard.invalid');

export async function watchCopy(turn: Turn): Promise<void> {
  await turn.call(await focusedDocument(turn), 'watchCopy');
}

/** Passes on what the page copies in answer to the person's click or key. */
export async function reportCopy(turn: Turn): Promise<void> {
  const outcome = await turn.call(await focusedDocument(turn), 'takeCopied', COPY_LIMIT_MS);
  const copied = outcome === 'unreadable' ? await readClipboard(turn) : outcome;
  if (copied?.text || copied?.html) handOn(turn.tab).onEvent.emit({ kind: 'copied', copied });
}

/** The page gets a paste event, and may handle it. If it does not, the text is inserted. */
export async function paste(turn: Turn, pasted: Pasted): Promise<void> {
  const document = await aside(turn.tab, async (own) => {
    const focused = await focusedDocument(own);
    await own.call(focused, 'preparePaste', pasted);
    return focused;
  });
  if (!document) return;
  await runEditingCommand(turn, 'paste');
  const isLeftToBrowser = await aside(turn.tab, (own) => own.call(document, 'endPaste'));
  if (isLeftToBrowser && pasted.text) await turn.send('Input.insertText', { text: pasted.text });
}

/** Reads in a page of Tiller's own, so that no site needs leave to read the clipboard. */
async function readClipboard(turn: Turn): Promise<Copied | undefined> {
  const { hasWindow, root } = turn.tab.session;
  // A browser with a window writes to the system's clipboard, which may hold anything by now.
  if (hasWindow) return undefined;
  return ScratchPage.use(turn, async (page) => {
    const { cdp } = await page.standAt(READER);
    const permission = { name: 'clipboard-read' };
    await root.send('Browser.setPermission', { origin: READER.origin, permission, setting: 'granted' });
    await cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    const { result } = await turn.run(() =>
      cdp.send('Runtime.evaluate', { expression: 'navigator.clipboard.readText()', awaitPromise: true }),
    );
    return result.type === 'string' ? { text: String(result.value), html: '' } : undefined;
  });
}
