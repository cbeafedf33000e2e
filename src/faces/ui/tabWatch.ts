import { readHistory } from '../../browser/live/history';
import { Screencast } from '../../browser/live/screencast';
import { refreshTitle } from '../../browser/live/refreshTitle';
import type { Tab } from '../../browser/tab';
import type { Unsubscribe } from '../../protocol/emitter';
import type { Frame, HistoryView } from '../../protocol/uiMessages';

const TITLE_INTERVAL_MS = 500;

/** All that runs only while a person can see a tab. */
export class TabWatch {
  readonly tab: Tab;
  history: HistoryView = { canGoBack: false, canGoForward: false };
  readonly #undo: Unsubscribe[];

  constructor(tab: Tab, onFrame: (frame: Frame) => void, onChange: () => void) {
    this.tab = tab;
    const screencast = new Screencast(tab, onFrame);
    const refreshHistory = async (): Promise<void> => {
      this.history = (await readHistory(tab)) ?? this.history;
      onChange();
    };
    const titleTimer = setInterval(() => {
      for (const shown of tab.session.tabs) void refreshTitle(shown);
    }, TITLE_INTERVAL_MS);
    this.#undo = [
      () => screencast.close(),
      () => clearInterval(titleTimer),
      tab.session.hold(),
      tab.onChange.on(() => void refreshHistory()),
    ];
    void refreshHistory();
  }

  close(): void {
    for (const undo of this.#undo) undo();
  }
}
