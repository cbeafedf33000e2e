import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { Unsubscribe } from '../../protocol/emitter';
import { STOP_TYPING_WATCH, TYPING_BINDING, type TypingReport } from '../../protocol/typingReport';
import { within } from '../../protocol/within';
import type { Tab } from '../tab';

const WORLD = 'tiller-typing';
/** A page that is stuck, or held by a dialog, answers late. It takes no input meanwhile. */
const ANSWER_LIMIT_MS = 1000;

/** Hears what a person types in one tab and its frames, through a live view or in the browser's own window. */
export class TypingWatch {
  readonly ready: Promise<unknown>;
  readonly #source: string;
  readonly #onReport: (report: TypingReport) => void;
  readonly #scripts = new Map<CdpSession, Promise<string | undefined>>();
  readonly #undo: Unsubscribe[] = [];

  constructor({ session, documents }: Tab, onReport: (report: TypingReport) => void) {
    this.#source = `${session.pageScript}\ntiller.watchTyping();`;
    this.#onReport = onReport;
    this.#undo.push(documents.onRemoteFrame.on((cdp) => this.#watch(cdp)));
    for (const cdp of documents.cdpSessions) this.#watch(cdp);
    this.ready = within(ANSWER_LIMIT_MS, Promise.all(this.#scripts.values()));
  }

  /** Resolves once the page has made its last report. */
  async close(): Promise<void> {
    const stops = [...this.#scripts].map(async ([cdp, script]) => {
      await remove(cdp, await script);
      await remove(cdp, await runInEveryFrame(cdp, `globalThis.${STOP_TYPING_WATCH}?.()`));
    });
    await within(ANSWER_LIMIT_MS, Promise.all(stops));
    for (const unsubscribe of this.#undo) unsubscribe();
  }

  #watch(cdp: CdpSession): void {
    const stopListening = cdp.on('Runtime.bindingCalled', ({ name, payload }) => {
      // No page can reach the binding, so the report is the page script's own.
      if (name === TYPING_BINDING) this.#onReport(JSON.parse(payload) as TypingReport);
    });
    this.#undo.push(stopListening);
    void cdp.send('Runtime.addBinding', { name: TYPING_BINDING, executionContextName: WORLD }).catch(ignoreCdpError);
    this.#scripts.set(cdp, runInEveryFrame(cdp, this.#source));
  }
}

async function runInEveryFrame(cdp: CdpSession, source: string): Promise<string | undefined> {
  const script = { source, worldName: WORLD, runImmediately: true };
  return (await cdp.send('Page.addScriptToEvaluateOnNewDocument', script).catch(ignoreCdpError))?.identifier;
}

async function remove(cdp: CdpSession, identifier: string | undefined): Promise<void> {
  if (identifier) await cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(ignoreCdpError);
}
