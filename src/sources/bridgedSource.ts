import type { CdpConnection } from '../cdp/cdpConnection';
import { BRIDGE_METHODS, type BridgeProof, type PersonsTab } from '../protocol/bridge';
import { TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import { SharedBrowser, type LostTabs } from './shared/sharedBrowser';
import type { BrowserRequest, Source, SourcedBrowser } from './source';

/** The browser whose bridge extension is connected. */
export class BridgedSource implements Source {
  readonly name = 'bridged';
  readonly #options: Options;
  readonly #log: Logger;
  readonly #lost: LostTabs = new Map();
  #link: { browser: SharedBrowser; instanceId: string } | undefined;

  constructor(options: Options, log: Logger) {
    this.#options = options;
    this.#log = log;
  }

  get isConnected(): boolean {
    return this.#link?.browser.host.connection.isClosed === false;
  }

  /** One browser at a time. The same one may come again, since its last socket can be half open. */
  hasRoomFor(instanceId: string): boolean {
    return !this.isConnected || this.#link?.instanceId === instanceId;
  }

  accept(connection: CdpConnection, { instanceId, product, profileName }: BridgeProof): void {
    this.close();
    const { root } = connection;
    const browser = new SharedBrowser(
      {
        connection,
        product,
        whereabouts: `the person's own, through the bridge${profileName ? `, profile ${JSON.stringify(profileName)}` : ''}`,
        // Its incognito windows share their logins with the person's.
        capabilities: () => ['window', 'logins'],
        // The extension is built from the same types.
        listTabs: async () => ((await root.sendOwn(BRIDGE_METHODS.listTabs, {})) as { tabs: PersonsTab[] }).tabs,
        groupTab: (targetId, name) => root.sendOwn(BRIDGE_METHODS.groupTab, { targetId, name }),
      },
      this.#options,
      this.#log,
      this.#lost,
    );
    this.#link = { browser, instanceId };
  }

  open(request: BrowserRequest): Promise<SourcedBrowser> {
    if (this.#link && this.isConnected) return this.#link.browser.open(request);
    const remedy =
      'It reconnects by itself, so try again in a few seconds. If it has never been paired, run tiller bridge.';
    throw new TillerError('bridge_offline', `The bridge in the person's browser is not connected. ${remedy}`);
  }

  close(): void {
    this.#link?.browser.host.connection.close();
  }
}
