import { unescape } from 'node:querystring';
import * as z from 'zod';
import { messageOf, TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';

const ANSWER_LIMIT_MS = 10_000;

const failureSchema = z.object({ value: z.object({ message: z.string() }) });
const createdSchema = z.object({
  value: z.object({ sessionId: z.string(), capabilities: z.object({ 'se:cdp': z.url().optional() }) }),
});

export interface GridSession {
  id: string;
  /** Undefined if its node has turned CDP off. */
  cdpAddress: string | undefined;
}

/** The few WebDriver requests that Tiller makes of a Grid. All the rest goes over CDP. */
export class GridClient {
  readonly host: string;
  readonly headers: Record<string, string>;
  readonly #base: URL;

  constructor(gridUrl: string) {
    const { username, password, origin, pathname, host } = new URL(gridUrl);
    const credentials = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
    this.headers = username ? { authorization: `Basic ${credentials}` } : {};
    this.#base = new URL(origin + pathname.replace(/\/?$/, '/'));
    this.host = host;
  }

  /** It waits for as long as the Grid keeps it in its queue. */
  async create(args: string[], signal: AbortSignal): Promise<GridSession> {
    const capabilities = { alwaysMatch: { browserName: 'chrome', 'goog:chromeOptions': { args } } };
    const body = await this.#send('POST', 'session', signal, { capabilities }).catch((error: unknown) => {
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new TillerError(
        'launch_failed',
        `The Grid at ${this.host} gave no browser: ${reason}. Check gridUrl and its nodes.`,
      );
    });
    const created = createdSchema.safeParse(body).data?.value;
    if (!created) {
      throw new TillerError('launch_failed', `${this.host} does not answer as a Selenium Grid. Check gridUrl.`);
    }
    const told = created.capabilities['se:cdp'];
    // The host that a Grid tells is often one that only its own network knows.
    const path = told && new URL(told).pathname.replace(/^.*\/(?=session\/)/, '');
    // A Grid takes requests under the older /wd/hub too, but no socket.
    const root = this.#base.href.replace(/wd\/hub\/$/, '').replace('http', 'ws');
    return { id: created.sessionId, cdpAddress: path && new URL(path, root).href };
  }

  /** CDP does not count as use. This touches no page, so it answers no dialog either. */
  async keepAlive(id: string): Promise<void> {
    await this.#send('GET', `session/${id}/timeouts`, AbortSignal.timeout(ANSWER_LIMIT_MS));
  }

  async release(id: string): Promise<void> {
    await this.#send('DELETE', `session/${id}`, AbortSignal.timeout(ANSWER_LIMIT_MS));
  }

  async #send(method: string, path: string, signal: AbortSignal, body?: object): Promise<unknown> {
    const headers = { ...this.headers, 'content-type': 'application/json; charset=utf-8' };
    const response = await fetch(new URL(path, this.#base), {
      method,
      headers,
      signal,
      body: body && JSON.stringify(body),
    });
    const answer: unknown = await response.json().catch(() => undefined);
    if (response.ok) return answer;
    const message = failureSchema.safeParse(answer).data?.value.message.split('\n')[0]?.trim();
    throw new Error(shorten(message ?? `HTTP ${response.status}`, 300).replace(/\.$/, ''));
  }
}
