import { readHistory } from '../../browser/live/history';
import { refreshTitle } from '../../browser/live/refreshTitle';
import type { Tab } from '../../browser/tab';
import type { Unsubscribe } from '../../protocol/emitter';
import type { HistoryView } from '../../protocol/uiMessages';

const TITLE_INTERVAL_MS = 500;

/** What runs only while a person can see a tab, in whichever view. */
export class TabWatch {
  readonly tab: Tab;
  history: HistoryView = { canGoBack: false, canGoForward: false };
  readonly #undo: Unsubscribe[];

  constructor(tab: Tab, onChange: () => void) {
    this.tab = tab;
    const refreshHistory = async (): Promise<void> => {
      this.history = (await readHistory(tab)) ?? this.history;
      onChange();
    };
    const titleTimer = setInterval(() => {
      for (const shown of tab.session.tabs) void refreshTitle(shown);
    }, TITLE_INTERVAL_MS);
    this.#undo = [
      () => clearInterval(titleTimer),
      tab.session.hold(),
      tab.session.control.attend(tab),
      tab.onChange.on(() => void refreshHistory()),
    ];
    void refreshHistory();
  }

  close(): void {
    for (const undo of this.#undo) undo();
  }
}
