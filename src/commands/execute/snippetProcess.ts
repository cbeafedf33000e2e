import { fork, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { Session } from '../../browser/session';
import type { CdpTransport } from '../../cdp/transport';
import type { Caller } from '../../protocol/caller';
import { Emitter } from '../../protocol/emitter';
import { TillerError, toTillerError } from '../../protocol/errors';
import { MAX_SNIPPET_OUTPUT, type FromSnippet, type ToSnippet } from '../../protocol/snippetApi';
import type { Services } from '../command';
import { serveRawClient } from '../raw/serveRawClient';
import { untrusted } from '../replies/untrusted';

const MAX_HEAP_MB = 1024;
const MAX_LAST_WORDS = 2000;
const STATE_LOST = 'state is empty again. The tabs are as it left them.';

type Help = Extract<FromSnippet, { kind: 'help' }>;

export interface Snippet extends Omit<Extract<ToSnippet, { kind: 'run' }>, 'kind'> {
  timeoutMs: number;
  signal: AbortSignal;
  help(request: Help): Promise<string>;
}

export interface Outcome {
  /** What it logged, and then its result or its error. */
  text: string;
  isFailure: boolean;
}

const processes = new WeakMap<Session, Map<string, SnippetProcess>>();

/** The process that runs one caller's snippets in one session, and keeps their `state`. */
export class SnippetProcess {
  readonly #child: ChildProcess;
  readonly #onMessage = new Emitter<FromSnippet>();
  readonly #onEnd = new Emitter<string>();
  #lastRun: Promise<unknown> = Promise.resolve();
  #hasEnded = false;

  static of(services: Services, session: Session, caller: Caller): SnippetProcess {
    const ofSession = processes.get(session) ?? new Map<string, SnippetProcess>();
    const known = ofSession.get(caller.id);
    const running = known && !known.#hasEnded ? known : new SnippetProcess(services, session, caller);
    processes.set(session, ofSession.set(caller.id, running));
    return running;
  }

  private constructor(services: Services, session: Session, caller: Caller) {
    const { host, access, killSwitch, sessions } = services;
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('TILLER_')));
    this.#child = fork(join(host.assetsDir, 'snippet.js'), {
      cwd: host.roots()[0],
      env,
      execArgv: [`--max-old-space-size=${MAX_HEAP_MB}`],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#child.on('message', (message: FromSnippet) => this.#onMessage.emit(message));
    this.#child.on('error', (error) => this.#end(error.message));
    this.#child.on('exit', (code, signal) => this.#end(signal ?? `exit code ${String(code)}`));
    const undo = [
      session.onClosing.on(() => this.#end('its session closed')),
      killSwitch.onStop.on(() => this.#end('a stop')),
      sessions.onRelease.on((leaver) => {
        if (leaver?.id === caller.id) this.#end('its caller left');
      }),
      access.onChange.on(() => {
        if (!access.has(caller, 'execute')) this.#end('its token lost the scope');
      }),
    ];
    this.#onEnd.on(() => undo.forEach((unsubscribe) => unsubscribe()));
    void serveRawClient(services, session, { transport: this.#transport(), name: caller.name, caller });
  }

  /** One at a time, since they share their state. */
  run(snippet: Snippet): Promise<Outcome> {
    const running = this.#lastRun.then(() => this.#runNow(snippet));
    this.#lastRun = Promise.allSettled([running]);
    return running;
  }

  async #runNow(snippet: Snippet): Promise<Outcome> {
    const { body, targetId, actionTimeoutMs, timeoutMs, signal } = snippet;
    signal.throwIfAborted();
    if (this.#hasEnded) throw new TillerError('script_error', `The snippet before it ended the process. ${STATE_LOST}`);
    const undo: (() => void)[] = [];
    let logged = '';
    const follow = (resolve: (outcome: Outcome) => void, reject: (error: TillerError) => void): void => {
      const abandon = (error: TillerError): void => {
        reject(error);
        this.#end(error.code);
      };
      const late = `The snippet was still running after ${timeoutMs} ms, and was ended. ${STATE_LOST}`;
      const timer = setTimeout(
        () => abandon(new TillerError('timeout', `${late} Pass timeoutMs for more.`)),
        timeoutMs,
      );
      const cancel = (): void => abandon(toTillerError(signal.reason));
      signal.addEventListener('abort', cancel);
      undo.push(
        () => clearTimeout(timer),
        () => signal.removeEventListener('abort', cancel),
        this.#onEnd.on((why) =>
          reject(new TillerError('script_error', `The snippet's process ended (${why}). ${STATE_LOST}`)),
        ),
        this.#onMessage.on((message) => {
          if (message.kind === 'log' && logged.length < MAX_SNIPPET_OUTPUT) logged += message.text;
          if (message.kind === 'help') void this.#help(snippet, message);
          if (message.kind === 'done') {
            resolve({ text: (logged + message.text).trimEnd(), isFailure: message.isFailure });
          }
        }),
      );
      this.#send({ kind: 'run', body, targetId, actionTimeoutMs });
    };
    const withLog = (thrown: unknown): never => {
      const { code, message } = toTillerError(thrown);
      const log = logged && `\nIt had logged:\n${untrusted(logged.slice(-MAX_LAST_WORDS).trimEnd())}`;
      throw new TillerError(code, message + log);
    };
    return new Promise(follow).catch(withLog).finally(() => undo.forEach((unsubscribe) => unsubscribe()));
  }

  async #help(snippet: Snippet, request: Help): Promise<void> {
    const { id } = request;
    try {
      this.#send({ kind: 'helped', id, text: await snippet.help(request), isFailure: false });
    } catch (error) {
      const { code, message } = toTillerError(error);
      this.#send({ kind: 'helped', id, text: `${code}: ${message}`, isFailure: true });
    }
  }

  #transport(): CdpTransport {
    return {
      send: (text) => this.#send({ kind: 'cdp', text }),
      listen: (onMessage, onClose) => {
        this.#onMessage.on((message) => {
          if (message.kind === 'cdp') onMessage(message.text);
        });
        this.#onEnd.on(onClose);
      },
      close: () => this.#end('its browser closed'),
    };
  }

  /** A process that has gone is told of by its exit. */
  #send(message: ToSnippet): void {
    this.#child.send(message, () => undefined);
  }

  #end(reason: string): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#child.kill('SIGKILL');
    this.#onEnd.emit(reason);
  }
}
