import type { CdpConnection } from '../../cdp/cdpConnection';
import { messageOf } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import { within } from '../../protocol/within';
import type { Desktop } from './desktopBundle';

/** The calls and events with which Chromium asks for the focus. No switch keeps it from that. */
const CAUSES =
  /^(Input\.|Page\.(windowOpen|javascriptDialog|handleJavaScriptDialog)|Target\.(attachedTo|create)Target)/;
/** A cause and its change of focus come by different ways, so either may be first. */
const CAUSE_SPAN_MS = 1500;
const LATE_CAUSE_MS = 200;
const CONNECT_LIMIT_MS = 2000;

/**
 * Returns the focus to the window that had it whenever the browser takes it by itself, until the browser is gone.
 * `browserDir` is in the class of each of the browser's windows.
 */
export async function keepFocus(connection: CdpConnection, browserDir: string, log: Logger): Promise<void> {
  if (process.platform !== 'linux' || !process.env.DISPLAY) return;
  const complain = (error: unknown): void => log.debug('The focus could not be kept', { error: messageOf(error) });
  const start = async (): Promise<void> => {
    const desktop = await (await import('./desktopBundle')).connectToDesktop(complain);
    if (connection.isClosed) {
      desktop.close();
      return;
    }
    const keeper = new FocusKeeper(desktop, browserDir);
    connection.root.onDetached.on(() => desktop.close());
    connection.onMethod.on((method) => {
      if (CAUSES.test(method)) keeper.noteCause();
    });
    let reviews = keeper.review().catch(complain);
    desktop.onFocusChange.on(() => {
      reviews = reviews.then(() => keeper.review()).catch(complain);
    });
    await reviews;
  };
  await within(CONNECT_LIMIT_MS, start().catch(complain));
}

class FocusKeeper {
  readonly #desktop: Desktop;
  readonly #browserDir: string;
  #otherWindow = 0;
  /** When the browser got the focus from the other window. Undefined while that has it. */
  #takenAt: number | undefined;
  #causeAt = -Infinity;

  constructor(desktop: Desktop, browserDir: string) {
    this.#desktop = desktop;
    this.#browserDir = browserDir;
  }

  noteCause(): void {
    this.#causeAt = performance.now();
    this.#returnIfTaken();
  }

  async review(): Promise<void> {
    const [window, isMouseDown] = await Promise.all([this.#desktop.activeWindow(), this.#desktop.isMouseDown()]);
    // On its way from one window to another, the focus is with none.
    if (window === 0) return;
    if (!(await this.#desktop.classOf(window)).includes(this.#browserDir)) {
      this.#otherWindow = window;
      this.#takenAt = undefined;
      return;
    }
    // A person who clicks the browser's window means to be there.
    if (isMouseDown) this.#otherWindow = 0;
    this.#takenAt ??= performance.now();
    this.#returnIfTaken();
  }

  #returnIfTaken(): void {
    if (this.#takenAt === undefined || this.#otherWindow === 0) return;
    const sinceCause = this.#takenAt - this.#causeAt;
    if (sinceCause < CAUSE_SPAN_MS && sinceCause > -LATE_CAUSE_MS) this.#desktop.activate(this.#otherWindow);
  }
}
