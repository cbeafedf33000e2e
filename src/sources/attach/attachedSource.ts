import { dialBrowser } from '../../cdp/dialBrowser';
import { Emitter } from '../../protocol/emitter';
import { messageOf, TillerError } from '../../protocol/errors';
import type { Logger } from '../../protocol/host';
import type { Options } from '../../protocol/options';
import { isLoopbackHost } from '../../policy/exposure';
import { SharedBrowser, type LostTabs } from '../shared/sharedBrowser';
import type { BrowserRequest, Capability, Source, SourcedBrowser } from '../source';
import { findEndpoints, HOW_TO_OPEN, type Endpoint } from './findEndpoints';
import { listTabs } from './listTabs';

/** Chrome asks the person to approve each connection, and answers only then. */
const APPROVAL_LIMIT_MS = 45_000;

/** A browser that is running already, through its debugging port. One connection serves all sessions. */
export class AttachedSource implements Source {
  readonly name = 'attached';
  /** The address of a debugging port that is now in use. No page may reach it. */
  readonly onConnect = new Emitter<URL>();
  readonly #options: Options;
  readonly #log: Logger;
  readonly #lost: LostTabs = new Map();
  #attach: string | undefined;
  #connecting: Promise<SharedBrowser> | undefined;

  constructor(options: Options, log: Logger) {
    this.#options = options;
    this.#log = log;
    this.#attach = options.attach;
  }

  get isOn(): boolean {
    return this.#attach !== undefined;
  }

  /** Takes the place of the option until `detach`. A failure leaves the source off. */
  async attachTo(attach: string): Promise<void> {
    this.detach();
    this.#attach = attach;
    await this.#browser().catch((error: unknown) => {
      this.#attach = undefined;
      throw error;
    });
  }

  /** Close its sessions first, so that they take their own tabs with them. */
  detach(): void {
    void this.#connecting?.then(
      ({ host }) => host.connection.close(),
      () => undefined,
    );
    this.#connecting = undefined;
    this.#attach = undefined;
  }

  async open(request: BrowserRequest): Promise<SourcedBrowser> {
    return (await this.#browser()).open(request);
  }

  #browser(): Promise<SharedBrowser> {
    if (this.#connecting) return this.#connecting;
    const connecting = this.#connect(this.#attach ?? '');
    const forget = (): void => {
      if (this.#connecting === connecting) this.#connecting = undefined;
    };
    connecting.then(({ host }) => host.connection.onClosing.on(forget), forget);
    return (this.#connecting = connecting);
  }

  async #connect(attach: string): Promise<SharedBrowser> {
    const failures: string[] = [];
    for (const endpoint of await findEndpoints(attach)) {
      try {
        return await this.#connectTo(endpoint);
      } catch (error) {
        // A browser that has quit may leave its file behind.
        failures.push(`${endpoint.place}: ${messageOf(error)}`);
      }
    }
    const cause =
      failures.length > 0 ? `Could not attach to ${failures.join('; ')}.` : 'No browser is open to debugging.';
    throw new TillerError('attach_failed', `${cause} ${HOW_TO_OPEN}`);
  }

  async #connectTo({ address, place }: Endpoint): Promise<SharedBrowser> {
    const url = new URL(address);
    const connection = await dialBrowser(address, APPROVAL_LIMIT_MS, this.#log);
    const { product } = await connection.root.send('Browser.getVersion');
    this.onConnect.emit(url);
    const files: Capability[] = isLoopbackHost(url.hostname) ? ['uploads'] : [];
    const host = {
      connection,
      product,
      whereabouts: `the person's own, attached at ${place}`,
      capabilities: (isIncognito: boolean): Capability[] => ['window', ...files, isIncognito ? 'storage' : 'logins'],
      listTabs: () => listTabs(connection),
    };
    return new SharedBrowser(host, this.#options, this.#log, this.#lost);
  }
}
