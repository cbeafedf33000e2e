import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Access } from '../access/access';
import type { EgressGate } from '../egress/egressGate';
import { EgressProxy } from '../egress/egressProxy';
import type { Caller } from '../protocol/caller';
import { Emitter } from '../protocol/emitter';
import { isLaunchFailure, messageOf, TillerError, toTillerError } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { UsedSecrets } from '../secrets/usedSecrets';
import type { Source } from '../sources/source';
import type { SourceChoice, Sources } from '../sources/sources';
import type { SourceName } from '../store/policyFile';
import { compilePatterns } from './compilePatterns';
import { followAccess } from './rules/followAccess';
import { SecretGuard } from './secrets/secretGuard';
import { Session, type CloseCause } from './session';
import { Throwaways } from './throwaways';

export interface SessionRequest extends SourceChoice {
  headed?: boolean | undefined;
  incognito?: boolean | undefined;
}

/** Every session of a runtime, who may reach it, and each caller's default. */
export class Sessions {
  /** A session opened or closed, or one of its tabs changed. */
  readonly onChange = new Emitter();
  readonly onOpen = new Emitter();
  /** A browser did not start, or ended by itself. The person may have to mend something. */
  readonly onBrowserFailure = new Emitter<TillerError>();
  /** A caller has left. Without one, the runtime is closing. */
  readonly onRelease = new Emitter<Caller | undefined>();
  readonly throwaways: Throwaways;
  readonly guard: SecretGuard;
  readonly sources: Sources;
  readonly #options: Options;
  readonly #host: Host;
  readonly #gate: EgressGate;
  readonly #access: Access;
  readonly #open = new Map<string, Session>();
  readonly #starting = new Map<Promise<Session>, Caller>();
  readonly #unlisted = new Set<Promise<Session>>();
  readonly #closing = new Set<Promise<void>>();
  readonly #defaults = new Map<string, Session>();
  readonly #startingDefaults = new Map<string, Promise<Session>>();
  readonly #losses = new Map<string, string>();
  #pageScript: Promise<string> | undefined;
  #isClosed = false;

  constructor(options: Options, host: Host, sources: Sources, gate: EgressGate, access: Access, secrets: UsedSecrets) {
    this.guard = new SecretGuard(secrets, host.log);
    this.#options = options;
    this.#host = host;
    this.sources = sources;
    this.#gate = gate;
    this.#access = access;
    followAccess(this, access, host.log);
    this.throwaways = new Throwaways(this, options);
  }

  /** Whoever asks has already been authorised by other means. Commands use `list` and `get`. */
  get all(): Session[] {
    return [...this.#open.values()];
  }

  /** No session is open, or starting. */
  get isIdle(): boolean {
    return this.#open.size + this.#starting.size === 0;
  }

  list(caller: Caller): Session[] {
    return this.all.filter(({ creator }) => caller.isOwner || creator.tokenName === caller.tokenName);
  }

  get(caller: Caller, id: string): Session {
    const session = this.list(caller).find((candidate) => candidate.id === id);
    if (session) return session;
    throw new TillerError(
      'not_found',
      `There is no open session ${JSON.stringify(id)}. List them with browser_session.`,
    );
  }

  selected(caller: Caller): Session | undefined {
    return this.#defaults.get(caller.id);
  }

  select(caller: Caller, session: Session): void {
    this.#defaults.set(caller.id, session);
  }

  /** The named session, or else the caller's default, which its first call makes. */
  async resolve(caller: Caller, id: string | undefined): Promise<Session> {
    const known = id === undefined ? this.selected(caller) : this.get(caller, id);
    // The rules may have changed since it was opened.
    if (known && !caller.isOwner) this.#checkBrowser(caller, known.source, known.profile);
    return known ?? this.#startingDefaults.get(caller.id) ?? this.#openDefault(caller);
  }

  /** Says, once, that the caller's default session ended without being asked to. */
  takeLoss(caller: Caller): string | undefined {
    const loss = this.#losses.get(caller.id);
    this.#losses.delete(caller.id);
    return loss;
  }

  async open(caller: Caller, request: SessionRequest = {}): Promise<Session> {
    const source = this.sources.choose(request);
    this.#checkBrowser(caller, source.name, request.profile);
    this.#checkRoom();
    const starting = this.#start(caller, source, request).then((session) => this.#list(session));
    this.#starting.set(starting, caller);
    try {
      return await starting;
    } catch (error) {
      throw this.#reported(error);
    } finally {
      this.#starting.delete(starting);
    }
  }

  /** Throws what is already known to keep a first browser from starting. It starts none. */
  async checkFirstStart(): Promise<void> {
    if (this.#open.size > 0) return;
    try {
      await this.sources.choose({}).check?.();
    } catch (error) {
      throw this.#reported(error);
    }
  }

  /** Starts a throw-away session that nobody sees, and that counts toward no limit, until it is claimed. */
  async openUnlisted(creator: Caller): Promise<Session> {
    this.#checkOpen();
    const starting = this.#start(creator, this.sources.choose({ isThrowaway: true }), {
      headed: false,
      isThrowaway: true,
    });
    const forget = (): void => void this.#unlisted.delete(starting);
    this.#unlisted.add(starting);
    starting.then((session) => session.onClosing.on(forget), forget);
    return starting;
  }

  async claim(session: Session, caller: Caller): Promise<Session> {
    try {
      this.#checkBrowser(caller, session.source, undefined);
      this.#checkRoom();
    } catch (error) {
      await session.close();
      throw error;
    }
    session.creator = caller;
    return this.#list(session);
  }

  /** Closes the sessions that a caller made. A face calls this when the caller's connection ends. */
  async release(caller: Caller): Promise<void> {
    this.onRelease.emit(caller);
    // A person is not cut off because the agent has left: that session ends as they hand it back.
    const held = this.all.filter(({ creator, control }) => creator.id === caller.id && control.heldTabs.length > 0);
    for (const session of held) {
      session.control.onChange.on(() => {
        if (session.control.heldTabs.length === 0) void session.close();
      });
    }
    await this.#closeWhere((creator) => creator.id === caller.id, held);
    for (const { browser } of this.all) browser.shared?.free(caller);
    this.#defaults.delete(caller.id);
    this.#losses.delete(caller.id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.onRelease.emit(undefined);
    this.sources.grid?.leaveQueue();
    const unlisted = [...this.#unlisted].map(async (starting) => (await starting).close());
    await Promise.all([this.#closeWhere(() => true), Promise.allSettled(unlisted)]);
    await Promise.all(this.#closing);
    this.sources.close();
  }

  #reported(error: unknown): unknown {
    if (isLaunchFailure(error)) this.onBrowserFailure.emit(toTillerError(error));
    return error;
  }

  #checkOpen(): void {
    if (this.#isClosed) throw new TillerError('session_gone', 'Tiller is shutting down.');
  }

  #checkBrowser(caller: Caller, source: SourceName, profile: string | undefined): void {
    const refusal = this.#access.refusalOfBrowser(caller, source, profile);
    if (refusal) throw refusal;
  }

  #checkRoom(): void {
    this.#checkOpen();
    const { maxSessions } = this.#options;
    if (this.#open.size + this.#starting.size < maxSessions) return;
    const remedy = 'Close one with browser_session, or raise maxSessions.';
    throw new TillerError('limit_reached', `The limit of ${maxSessions} open sessions is reached. ${remedy}`);
  }

  async #closeWhere(matches: (creator: Caller) => boolean, spared: Session[] = []): Promise<void> {
    const starting = [...this.#starting].filter(([, creator]) => matches(creator));
    await Promise.allSettled(starting.map(([session]) => session));
    const closing = this.all.filter((session) => matches(session.creator) && !spared.includes(session));
    await Promise.allSettled(closing.map((session) => session.close()));
  }

  #openDefault(caller: Caller): Promise<Session> {
    const starting = this.open(caller, { profile: this.#options.profile })
      .then((session) => {
        this.select(caller, session);
        return session;
      })
      .finally(() => this.#startingDefaults.delete(caller.id));
    this.#startingDefaults.set(caller.id, starting);
    return starting;
  }

  async #start(creator: Caller, source: Source, request: SessionRequest): Promise<Session> {
    const { profile, headed = this.#options.headed, isThrowaway = false, incognito } = request;
    const id = `s${randomBytes(3).toString('hex')}`;
    const pageScript = await (this.#pageScript ??= readFile(path.join(this.#host.assetsDir, 'page.js'), 'utf8'));
    // A profile's last session may still be letting go of it.
    if (profile) await Promise.all(this.#closing);
    const proxy = await EgressProxy.start(this.#gate, this.#host.log);
    const meanwhile = (): void => compilePatterns(this.#options);
    const browser = await source
      .open({ sessionId: id, creator, profile, headed, incognito, isThrowaway, proxyServer: proxy.server, meanwhile })
      .catch(async (error: unknown) => {
        await proxy.close();
        throw error;
      });
    if (!browser.capabilities.has('proxy')) await proxy.close();
    const roots = (): readonly string[] => this.#host.roots();
    const session = new Session({
      id,
      creator,
      isThrowaway,
      source: source.name,
      profile,
      browser,
      proxy,
      access: this.#access,
      options: this.#options,
      assetsDir: this.#host.assetsDir,
      pageScript,
      guard: this.guard,
      roots,
    });
    session.onClosing.on((cause) => this.#forget(session, cause));
    session.onChange.on(() => this.onChange.emit());
    await Promise.all([session.start(), this.guard.adopt(session)]).catch(async (error: unknown) => {
      await session.close();
      throw new TillerError(
        'launch_failed',
        `The browser failed as it started: ${messageOf(error)} Run tiller doctor.`,
      );
    });
    return session;
  }

  #list(session: Session): Session {
    const { id, creator, profile } = session;
    this.#open.set(id, session);
    this.#host.log.info('Session opened', { session: id, caller: creator.name, profile });
    this.onOpen.emit();
    this.onChange.emit();
    return session;
  }

  #forget(session: Session, cause: CloseCause): void {
    const { log } = this.#host;
    const wasListed = this.#open.delete(session.id);
    for (const [callerId, selected] of this.#defaults) {
      if (selected !== session) continue;
      this.#defaults.delete(callerId);
      const keepsTabs = cause === 'browserExited' && session.browser.shared;
      const lost = keepsTabs ? 'Its refs are gone, and its tabs have new ids.' : 'Its tabs and refs are gone.';
      if (cause !== 'asked') this.#losses.set(callerId, `${session.describeEnd(cause)} ${lost}`);
    }
    // A browser with a window also ends when the person closes that.
    if (cause === 'browserExited' && wasListed && !session.hasWindow) {
      const remedy = 'The next call starts a new one. If it happens again, run the doctor and check the free memory.';
      this.onBrowserFailure.emit(new TillerError('session_gone', `${session.describeEnd(cause)} ${remedy}`));
    }
    const closing = session
      .close()
      .then(() => log.info('Session closed', { session: session.id, cause }))
      .catch((error: unknown) =>
        log.error('A session did not close cleanly', { session: session.id, error: messageOf(error) }),
      )
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
    this.onChange.emit();
  }
}
