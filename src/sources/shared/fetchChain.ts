import type { Protocol } from 'devtools-protocol';
import { ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import type { RawParams } from '../../cdp/clientRules';
import { escapeRegExp } from '../../protocol/escapeRegExp';
import { DONE, type Answer, type Line } from './switchboard';

type Paused = Protocol.Fetch.RequestPausedEvent;

interface Interceptor {
  /** Undefined for one that stands for the whole browser. */
  cdp: CdpSession | undefined;
  patterns: Protocol.Fetch.RequestPattern[];
  handlesAuth: boolean;
}

interface Job {
  cdp: CdpSession;
  event: Paused;
  /** The first has it now. */
  queue: Line[];
  changes: RawParams;
}

const MAX_AWAITED_RESPONSES = 10_000;
const WILDCARDS: Record<string, string | undefined> = { '*': '.*', '?': '.?' };

/**
 * Lets several views intercept the requests of one real session. As in Chromium, a tab's interceptors come first and
 * the browser's last, so that Tiller's rules see the address that is really asked for.
 */
export class FetchChain {
  readonly #interceptors = new Map<Line, Interceptor>();
  readonly #sessions = new Set<CdpSession>();
  readonly #jobs = new Map<string, Job>();
  readonly #awaitsResponse = new Map<string, Line>();

  watch(cdp: CdpSession): Promise<unknown> {
    this.#sessions.add(cdp);
    cdp.on('Fetch.requestPaused', (event) => this.#begin(cdp, event));
    cdp.on('Fetch.authRequired', (event) => this.#challenge(cdp, event));
    cdp.onDetached.on(() => {
      this.#sessions.delete(cdp);
      for (const [id, job] of this.#jobs) {
        if (job.cdp === cdp) this.#jobs.delete(id);
      }
    });
    return this.#apply(cdp);
  }

  /** Any call of the Fetch domain, from a tab's view or, with no `cdp`, the browser's. */
  call(line: Line, cdp: CdpSession | undefined, method: string, params: RawParams, answer: Answer): void {
    if (method === 'Fetch.enable' || method === 'Fetch.disable') {
      const changing = method === 'Fetch.enable' ? this.#enable(line, cdp, params) : this.leave(line);
      void changing.then(() => answer(DONE));
      return;
    }
    const requestId = String(params.requestId);
    const job = this.#jobs.get(requestId);
    if (job && method === 'Fetch.continueRequest') {
      if (params.interceptResponse === true) this.#expectResponse(requestId, line);
      if (job.queue[0] === line) this.#passOn(job, params);
      answer(DONE);
      return;
    }
    if (/^Fetch\.(fail|fulfill|continue)/.test(method)) this.#jobs.delete(requestId);
    const real = job?.cdp ?? cdp;
    if (real) real.sendRaw(method, params, answer);
    else answer(DONE);
  }

  /** What the view was holding goes on. */
  async leave(line: Line): Promise<void> {
    const interceptor = this.#interceptors.get(line);
    if (!interceptor) return;
    this.#interceptors.delete(line);
    for (const job of [...this.#jobs.values()]) {
      if (job.queue[0] === line) this.#passOn(job, {});
      else job.queue = job.queue.filter((waiting) => waiting !== line);
    }
    await this.#applyTo(interceptor.cdp);
  }

  #enable(line: Line, cdp: CdpSession | undefined, params: Protocol.Fetch.EnableRequest): Promise<unknown> {
    const { patterns = [{}], handleAuthRequests: handlesAuth = false } = params;
    this.#interceptors.set(line, { cdp, patterns, handlesAuth });
    return this.#applyTo(cdp);
  }

  #applyTo(cdp: CdpSession | undefined): Promise<unknown> {
    return Promise.all((cdp ? [cdp] : [...this.#sessions]).map((each) => this.#apply(each)));
  }

  /** A dedicated worker has no such domain: its requests are its page's. */
  #apply(cdp: CdpSession): Promise<unknown> {
    const interceptors = this.#on(cdp).map(([, interceptor]) => interceptor);
    const patterns = interceptors.flatMap((interceptor) => interceptor.patterns);
    const handleAuthRequests = interceptors.some(({ handlesAuth }) => handlesAuth);
    const change =
      patterns.length > 0 ? cdp.send('Fetch.enable', { patterns, handleAuthRequests }) : cdp.send('Fetch.disable');
    return change.catch(ignoreCdpError);
  }

  #on(cdp: CdpSession): [Line, Interceptor][] {
    const all = [...this.#interceptors];
    return [...all.filter(([, each]) => each.cdp === cdp).reverse(), ...all.filter(([, each]) => !each.cdp)];
  }

  #begin(cdp: CdpSession, event: Paused): void {
    const isResponse = (event.responseStatusCode ?? event.responseErrorReason) !== undefined;
    const asker = this.#awaitsResponse.get(event.requestId);
    this.#awaitsResponse.delete(event.requestId);
    const wants = ([line, { patterns }]: [Line, Interceptor]): boolean =>
      (isResponse && line === asker) || patterns.some((pattern) => matches(pattern, event, isResponse));
    const queue = this.#on(cdp)
      .filter(wants)
      .map(([line]) => line);
    const job = { cdp, event, queue, changes: {} };
    this.#jobs.set(event.requestId, job);
    this.#offer(job);
  }

  #passOn(job: Job, changes: RawParams): void {
    const given = Object.entries(changes).filter(([name, value]) => name !== 'interceptResponse' || value === true);
    job.changes = { ...job.changes, ...Object.fromEntries(given) };
    job.event = { ...job.event, request: changedRequest(job.event.request, changes) };
    job.queue.shift();
    this.#offer(job);
  }

  #offer({ cdp, event, queue: [next], changes }: Job): void {
    if (next) {
      next.emit('Fetch.requestPaused', event);
      return;
    }
    this.#jobs.delete(event.requestId);
    cdp.sendRaw('Fetch.continueRequest', { ...changes, requestId: event.requestId }, () => undefined);
  }

  #expectResponse(requestId: string, line: Line): void {
    // A request that is cancelled never gets one.
    const [oldest = ''] = this.#awaitsResponse.keys();
    if (this.#awaitsResponse.size >= MAX_AWAITED_RESPONSES) this.#awaitsResponse.delete(oldest);
    this.#awaitsResponse.set(requestId, line);
  }

  #challenge(cdp: CdpSession, event: Protocol.Fetch.AuthRequiredEvent): void {
    const [line] = this.#on(cdp).find(([, each]) => each.handlesAuth && each.cdp) ?? [];
    const asUsual = { requestId: event.requestId, authChallengeResponse: { response: 'Default' } } as const;
    if (line) line.emit('Fetch.authRequired', event);
    else void cdp.send('Fetch.continueWithAuth', asUsual).catch(ignoreCdpError);
  }
}

function matches(pattern: Protocol.Fetch.RequestPattern, event: Paused, isResponse: boolean): boolean {
  const { urlPattern = '*', resourceType = event.resourceType, requestStage } = pattern;
  if (resourceType !== event.resourceType || (requestStage === 'Response') !== isResponse) return false;
  const source = urlPattern.replace(/\\.|\W/gs, (mark) => WILDCARDS[mark] ?? escapeRegExp(mark.slice(-1)));
  return new RegExp(`^${source}$`, 's').test(event.request.url);
}

function changedRequest(
  request: Protocol.Network.Request,
  { url, method, postData, headers }: Partial<Protocol.Fetch.ContinueRequestRequest>,
): Protocol.Network.Request {
  return {
    ...request,
    ...(url !== undefined && { url }),
    ...(method !== undefined && { method }),
    ...(postData !== undefined && { postDataEntries: [{ bytes: postData }] }),
    ...(headers && { headers: Object.fromEntries(headers.map(({ name, value }) => [name, value])) }),
  };
}
