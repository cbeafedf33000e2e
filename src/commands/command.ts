import * as z from 'zod';
import type { Access } from '../access/access';
import type { Sessions } from '../browser/sessions';
import type { Tab } from '../browser/tab';
import type { Turn } from '../browser/turn';
import type { EgressGate } from '../egress/egressGate';
import type { ServerQuestions } from '../egress/serverQuestions';
import type { Scope } from '../policy/scopes';
import type { Caller } from '../protocol/caller';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { Runs } from '../recording/runs';
import type { Crawls } from '../research/crawl/crawls';
import type { UsedSecrets } from '../secrets/usedSecrets';
import type { AuditLog } from '../store/audit/auditLog';
import type { KillSwitch } from '../store/killSwitch';
import type { CallTrail } from './audit/callTrail';
import type { Approvals, Elicit } from './approvals/approvals';
import { parseInput } from './parseInput';

export interface Reply {
  /** What an agent reads. */
  text: string;
  /** The same for programs. REST puts these fields beside `text`. */
  data?: Record<string, unknown>;
  image?: { mimeType: string; base64: string };
  /** The result in a few words for the Activity view, where it is not a change to the page. */
  summary?: string;
  /** It is not redacted. Only for a caller whose scope grants the exact data. */
  isExact?: boolean;
}

/** The parts of a runtime that commands use. */
export interface Services {
  readonly options: Options;
  readonly host: Host;
  readonly sessions: Sessions;
  readonly secrets: UsedSecrets;
  readonly gate: EgressGate;
  readonly access: Access;
  readonly approvals: Approvals;
  /** Present where the dashboard asks about local servers. */
  readonly serverQuestions?: ServerQuestions | undefined;
  readonly crawls: Crawls;
  readonly runs: Runs;
  readonly killSwitch: KillSwitch;
  readonly audit: AuditLog;
  /** Where a person finds the dashboard, if there is one. It carries no token. */
  readonly dashboardAddress?: string | undefined;
  /**
   * The gateway's address for a session, with a token good for it alone. Undefined where nothing listens. With a tab,
   * it is for the person's own debugger, and no agent may get it.
   */
  cdpUrl(sessionId: string, debugged?: Tab): Promise<string | undefined>;
}

export interface TabAddress {
  session?: string | undefined;
  tab?: string | undefined;
}

export interface Call extends Services {
  readonly caller: Caller;
  readonly trail: CallTrail;
  /** Aborts when the caller cancels, the call's time is up or a person stops agents. */
  readonly signal: AbortSignal;
  /** When the call's time is up, in milliseconds since 1970. */
  readonly deadline: number;
  /** Shows a card in the caller's own client, where that is allowed. */
  readonly elicit?: Elicit | undefined;
  /** Unlike `deadline`, it follows `renewTime`. */
  timeLeftMs(): number;
  progress(message: string): void;
  /** Starts the time limit anew, for a call that does the work of many. `deadline` stays the first one. */
  renewTime(): void;
  /** Waits for the tab's earlier calls, then runs the work. `passesQueue` decides that in place of the command's. */
  onTab<Result>(address: TabAddress, work: (turn: Turn) => Promise<Result>, passesQueue?: boolean): Promise<Result>;
}

export interface TabCall extends Call {
  readonly turn: Turn;
}

export interface CommandInfo {
  readonly name: string;
  /** For people. */
  readonly title: string;
  /** For agents. Every word is paid for in each of their requests. */
  readonly description: string;
  readonly effect: 'read' | 'write' | 'consequential';
  /** Listed under `--tools core` too. */
  readonly core?: boolean;
  /** Without this option it is neither listed nor run. */
  readonly needsOption?: 'allowExecute' | 'proxy';
  /** A person's command, used by the panel: not listed as a tool, and refused to agents. */
  readonly ownerOnly?: boolean;
  /** Any caller may run it, but it is no tool: a route and a subcommand lead to it. */
  readonly isQuick?: boolean;
  /** The structured fields of its replies, for the OpenAPI document. A function, so that no start pays for it. */
  readonly output?: () => z.ZodRawShape;
  /** Whether the Activity view and the audit log list it. By default all but a person's commands are. */
  readonly isListed?: boolean;
  /** The title that it is listed by for each value of its `action`. */
  readonly actionTitles?: Readonly<Record<string, string>>;
  /** It may start on a page that the rules refuse, since it leads away from it. */
  readonly leavesPage?: boolean;
  /** It serves to stop agents or to check on them, so neither a stop nor a broken policy holds it back. */
  readonly isOversight?: boolean;
  /** A person's command that goes on acting by itself, so a stop holds for it as for an agent's. */
  readonly isUnattended?: boolean;
  /** It runs the caller's scripts under a time limit of its own, so a busy page is no fault. */
  readonly limitsItsScripts?: boolean;
  /** It runs beside the tab's other calls, not after them. */
  readonly passesQueue?: boolean;
}

export interface Command extends CommandInfo {
  /** One flat object. */
  readonly input: z.ZodObject;
  /** Checks the input, and returns the work for the pipeline to run. */
  prepare(input: unknown): (call: Call) => Promise<Reply>;
}

interface Declaration<Shape extends z.ZodRawShape, Context> extends CommandInfo {
  readonly input: Shape;
  /** The scope that a call needs. By default `read` if that is its effect, and else `act`. */
  scope?(input: z.output<z.ZodObject<Shape>>): Scope | undefined;
  run(call: Context, input: z.output<z.ZodObject<Shape>>): Promise<Reply>;
}

/** Some models fill every optional field, with nothing. */
export const optionalId = z
  .string()
  .transform((id) => (id === '' ? undefined : id))
  .optional();

export const tabAddress = { session: optionalId, tab: optionalId };
export const tabAddressSchema = z.object(tabAddress);

export function defineCommand<Shape extends z.ZodRawShape>(declaration: Declaration<Shape, Call>): Command {
  const input = z.strictObject(declaration.input);
  return {
    ...declaration,
    input,
    prepare(raw) {
      const parsed = parseInput(declaration.name, input, raw);
      const byEffect = declaration.effect === 'read' ? 'read' : 'act';
      const scope = declaration.scope ? declaration.scope(parsed) : byEffect;
      return async (call) => {
        call.trail.begin(parsed);
        if (scope) call.access.require(call.caller, scope);
        return declaration.run(call, parsed);
      };
    },
  };
}

/** A command that works on one tab. It takes `session` and `tab` beside its own input, and runs in its turn. */
export function defineTabCommand<Shape extends z.ZodRawShape>(declaration: Declaration<Shape, TabCall>): Command {
  return defineCommand({
    ...declaration,
    input: { ...declaration.input, ...tabAddress },
    run(call, input) {
      return call.onTab(tabAddressSchema.parse(input), (turn) => declaration.run({ ...call, turn }, input));
    },
  });
}
