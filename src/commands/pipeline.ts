import { awaitHandBack } from '../browser/control/untilControl';
import { betweenStills } from '../browser/live/stills';
import { announceTabUse } from '../browser/live/tabUse';
import type { Session } from '../browser/session';
import { Turn } from '../browser/turn';
import { takeStoppedScriptNews, watchForEndlessScript } from '../browser/watchForEndlessScript';
import { redactorFor } from '../policy/redaction/redactor';
import { PERSON, type Caller } from '../protocol/caller';
import { Emitter } from '../protocol/emitter';
import { TillerError, toTillerError } from '../protocol/errors';
import { ActivityLog, type CallTrace } from './activity/activityLog';
import { CallTrail } from './audit/callTrail';
import { CallCounts, refuseUnwieldyInput } from './callLimits';
import type { Call, Command, Reply, Services, TabAddress } from './command';
import { beginAgentTurn, handBackNews } from './control/agentTurn';
import { replyWithoutTyping, textWithoutTyping } from './control/withoutTyping';
import { replyWithoutVaultSecrets } from './control/withoutVaultSecrets';
import { redactReply } from './redactReply';
import { CallsInFlight } from './stop/callsInFlight';
import { TabQueue } from './tabQueue';
import { withinRules } from './withinRules';

export interface CallOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
  elicit?: Call['elicit'];
}

/** What a reply must begin with, asked for once the work is done. */
type News = () => string | undefined;

/** The only way to a command, for every face. It throws nothing but `TillerError`. */
export class Pipeline {
  readonly activity: ActivityLog;
  /** `outcome` is `ok` or an error's code. */
  readonly onCallEnd = new Emitter<{ command: string; outcome: string; ms: number }>();
  readonly commands: readonly Command[];
  readonly inFlight: CallsInFlight;
  readonly #services: Services;
  readonly #commands: ReadonlyMap<string, Command>;
  readonly #queue = new TabQueue();
  readonly #counts = new CallCounts();

  constructor(services: Services, commands: readonly Command[]) {
    this.activity = new ActivityLog(services.options.token === undefined ? [] : [services.options.token]);
    this.commands = commands;
    this.inFlight = new CallsInFlight(services.killSwitch);
    this.#services = services;
    this.#commands = new Map(commands.map((command) => [command.name, command]));
  }

  /** The commands that agents may call. */
  get tools(): Command[] {
    const { options } = this.#services;
    return this.commands.filter((command) => !command.ownerOnly && !command.isQuick && !lackOfOption(command, options));
  }

  async run(caller: Caller, name: string, input: unknown, options: CallOptions = {}): Promise<Reply> {
    const command = this.#authorise(caller, name);
    refuseUnwieldyInput(input);
    // Agents may not crowd a person out, or the stop.
    const release = obeysStop(caller, command) ? this.#counts.admit(caller) : undefined;
    return this.#runAdmitted(caller, command, input, options).finally(release);
  }

  async #runAdmitted(caller: Caller, command: Command, input: unknown, options: CallOptions): Promise<Reply> {
    const { log } = this.#services.host;
    const { name } = command;
    const startedAt = performance.now();
    // Taken now as well, since the call may close a session.
    const known = this.#services.sessions.list(caller);
    const reached = (): Session[] => [...new Set([...known, ...this.#services.sessions.list(caller)])];
    const trail = new CallTrail(this.#services, caller, command);
    const trace = this.activity.begin(caller, command, input);
    const redactor = redactorFor(this.#services.options);
    let outcome = 'ok';
    try {
      if (obeysStop(caller, command)) this.#services.killSwitch.admit();
      const raw = await this.#runInTime(caller, command, command.prepare(input), options, trace, trail);
      const whole = replyWithoutVaultSecrets(this.#services.secrets, raw, command.ownerOnly);
      const reply = isPersons(caller, command) ? whole : redactReply(redactor, replyWithoutTyping(reached(), whole));
      trace?.finish(reply);
      const loss = this.#services.sessions.takeLoss(caller);
      return loss ? { ...reply, text: `${loss}\n${reply.text}` } : reply;
    } catch (thrown) {
      const failure = toTillerError(thrown);
      const message = redactor.text(textWithoutTyping(reached(), this.#services.secrets.mask(failure.message)));
      const error = message === failure.message ? failure : new TillerError(failure.code, message);
      outcome = error.code;
      trace?.finish(error);
      trail.fail(error);
      if (error.code === 'internal') log.error('A call failed unexpectedly', { command: name, error: error.message });
      throw error;
    } finally {
      const ms = performance.now() - startedAt;
      log.debug('Call', { command: name, caller: caller.name, outcome, ms: Math.round(ms) });
      this.onCallEnd.emit({ command: name, outcome, ms });
    }
  }

  #authorise(caller: Caller, name: string): Command {
    const command = this.#commands.get(name);
    if (!command) {
      const known = this.tools.map((tool) => tool.name).join(', ');
      throw new TillerError(
        'not_found',
        `There is no tool ${JSON.stringify(name.slice(0, 80))}. The tools are ${known}.`,
      );
    }
    const { access, options } = this.#services;
    access.refresh();
    const objection = lackOfOption(command, options) ?? objectionTo(caller, command, access);
    if (!objection) return command;
    new CallTrail(this.#services, caller, command).fail(objection);
    throw objection;
  }

  async #runInTime(
    caller: Caller,
    command: Command,
    work: (call: Call) => Promise<Reply>,
    { signal: callerSignal, onProgress, elicit }: CallOptions,
    trace: CallTrace | undefined,
    trail: CallTrail,
  ): Promise<Reply> {
    const { callTimeoutMs } = this.#services.options;
    const controller = new AbortController();
    const { signal } = controller;
    const cancel = (): void => controller.abort(new TillerError('cancelled', 'The call was cancelled.'));
    const expire = (): void => {
      const cause = `${command.name} did not finish within ${callTimeoutMs} ms.`;
      controller.abort(
        new TillerError('timeout', `${cause} If the page is stuck, close its tab; else raise callTimeoutMs.`),
      );
    };
    if (callerSignal?.aborted) cancel();
    signal.throwIfAborted();

    const news: News[] = [];
    let renewedAt = Date.now();
    const call: Call = {
      ...this.#services,
      caller,
      trail,
      signal,
      deadline: Date.now() + callTimeoutMs,
      progress: (message) => {
        if (!signal.aborted) {
          onProgress?.(redactorFor(this.#services.options).text(this.#services.secrets.mask(message)));
        }
      },
      elicit: this.#services.options.approveInClient ? elicit : undefined,
      timeLeftMs: () => renewedAt + callTimeoutMs - Date.now(),
      renewTime: () => {
        renewedAt = Date.now();
        timer.refresh();
      },
      onTab: (address, use, passesQueue = command.passesQueue) =>
        this.#onTab(call, { ...command, passesQueue }, address, trace?.around(use) ?? use, news),
    };
    const timer = setTimeout(expire, callTimeoutMs);
    callerSignal?.addEventListener('abort', cancel);
    try {
      const racing = Promise.race([work(call), rejection(signal)]);
      if (obeysStop(caller, command)) this.inFlight.add(controller, racing);
      const reply = await racing;
      return { ...reply, text: [...news.flatMap((tell) => tell() ?? []), reply.text].join('\n') };
    } finally {
      clearTimeout(timer);
      callerSignal?.removeEventListener('abort', cancel);
    }
  }

  async #onTab<Result>(
    call: Call,
    command: Command,
    address: TabAddress,
    use: (turn: Turn) => Promise<Result>,
    news: News[],
  ): Promise<Result> {
    const session = await call.sessions.resolve(call.caller, address.session);
    const release = session.hold();
    try {
      const tab = address.tab === undefined ? await session.defaultTab(call.caller) : session.tab(address.tab);
      const isAgents = !isPersons(call.caller, command);
      if (isAgents) await awaitHandBack(session, call.signal, tab);
      const takeTurn = async (): Promise<Result> => {
        const turn = new Turn(tab, call.signal);
        try {
          turn.signal.throwIfAborted();
          if (isAgents) {
            await beginAgentTurn(turn, call.caller);
            news.push(
              () => session.lostTabs.takeNews(call.caller),
              () => takeStoppedScriptNews(tab),
              handBackNews(tab),
            );
            if (!command.limitsItsScripts && !command.passesQueue) {
              watchForEndlessScript(turn, command.effect === 'read');
            }
          }
          call.trail.reach(tab);
          if (!command.ownerOnly) announceTabUse(call.sessions, tab);
          const work = (): Promise<Result> => (isAgents ? withinRules(call, command, turn, use) : use(turn));
          return await Promise.race([betweenStills(tab, work), rejection(turn.signal)]);
        } finally {
          turn.close();
        }
      };
      return await (command.passesQueue ? takeTurn() : this.#queue.add(tab, takeTurn));
    } finally {
      release();
    }
  }
}

function isPersons(caller: Caller, command: Command): boolean {
  return command.ownerOnly === true || caller.id === PERSON.id;
}

function obeysStop(caller: Caller, command: Command): boolean {
  return !command.isOversight && (command.isUnattended === true || !isPersons(caller, command));
}

function lackOfOption({ name, needsOption }: Command, options: Services['options']): TillerError | undefined {
  if (needsOption === undefined || options[needsOption]) return undefined;
  return new TillerError('forbidden', `${name} is off. The person can turn it on with the option ${needsOption}.`);
}

function objectionTo(caller: Caller, command: Command, access: Services['access']): TillerError | undefined {
  if (!command.ownerOnly) return command.isOversight ? undefined : access.objectionTo(caller);
  return caller.isOwner ? undefined : new TillerError('forbidden', `${command.name} needs the owner's token.`);
}

/** Rejects a moment after the abort, so that work which notices it first can say more, such as which step it was on. */
function rejection(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    signal.addEventListener('abort', () => setImmediate(() => reject(toTillerError(signal.reason))), { once: true });
  });
}
