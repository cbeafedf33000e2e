import type { CdpConnection } from '../../cdp/cdpConnection';
import { dialBrowser } from '../../cdp/dialBrowser';
import { messageOf, TillerError } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Options } from '../../protocol/options';
import { createSessionFolder } from '../../store/sessionFolder';
import { gridArgs } from '../chromiumArgs';
import { CleanUps } from '../cleanUps';
import type { BrowserRequest, Source, SourcedBrowser } from '../source';
import { GridClient } from './gridClient';

const KEEP_ALIVE_MS = 10_000;
const MAX_MISSED = 2;
const DIAL_LIMIT_MS = 20_000;

/** Gets each session's browser from a Selenium Grid, which does the queueing and the placing. */
export class GridSource implements Source {
  readonly name = 'grid';
  readonly #grid: GridClient;
  readonly #options: Options;
  readonly #log: Logger;
  readonly #lifetime = new AbortController();

  constructor(gridUrl: string, options: Options, log: Logger) {
    this.#grid = new GridClient(gridUrl);
    this.#options = options;
    this.#log = log;
  }

  open(request: BrowserRequest): Promise<SourcedBrowser> {
    return new CleanUps(this.#log).around((cleanUps) => this.#open(request, cleanUps));
  }

  /** Gives up the requests that are still in the Grid's queue. */
  leaveQueue(): void {
    this.#lifetime.abort(new Error('Tiller is shutting down'));
  }

  async #open({ sessionId, headed }: BrowserRequest, cleanUps: CleanUps): Promise<Omit<SourcedBrowser, 'close'>> {
    const grid = this.#grid;
    const folder = await createSessionFolder(this.#options.dataDir, sessionId);
    cleanUps.add(() => folder.remove());
    const { id, cdpAddress } = await grid.create(gridArgs(headed, this.#options.chromiumArgs), this.#lifetime.signal);
    cleanUps.add(() => grid.release(id));
    try {
      if (!cdpAddress) throw new Error('its node offers no CDP');
      const connection = await dialBrowser(cdpAddress, DIAL_LIMIT_MS, this.#log, grid.headers);
      const timer = this.#keepAlive(id, connection);
      cleanUps.add(() => {
        clearInterval(timer);
        connection.close();
      });
      const [{ product }] = await Promise.all([connection.root.send('Browser.getVersion'), closeFirstTab(connection)]);
      const whereabouts = `throw-away profile on the Grid at ${grid.host}`;
      return { connection, product, whereabouts, capabilities: new Set(['storage']), filesDir: folder.path };
    } catch (error) {
      throw new TillerError(
        'launch_failed',
        `The Grid's browser cannot be driven: ${messageOf(error)}. Check its nodes.`,
      );
    }
  }

  /** This also notices a node that has gone without a word, since the socket ends at the hub. */
  #keepAlive(id: string, connection: CdpConnection): NodeJS.Timeout {
    let missed = 0;
    const miss = (): void => {
      if (++missed >= MAX_MISSED) connection.close();
    };
    return setInterval(() => void this.#grid.keepAlive(id).then(() => (missed = 0), miss), KEEP_ALIVE_MS).unref();
  }
}

/** chromedriver starts with one, and a session starts with none. */
async function closeFirstTab({ root }: CdpConnection): Promise<void> {
  const pages = { filter: [{ type: 'page' }] };
  for (const { targetId } of (await root.send('Target.getTargets', pages)).targetInfos) {
    const { sessionId } = await root.send('Target.attachToTarget', { targetId, flatten: true });
    const gone = new Promise<void>((resolve) => {
      root.onDetached.on(resolve);
      root.on('Target.detachedFromTarget', (event) => event.sessionId === sessionId && resolve());
    });
    await Promise.all([root.send('Target.closeTarget', { targetId }), gone]);
  }
}
