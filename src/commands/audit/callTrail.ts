import * as z from 'zod';
import type { Step } from '../../browser/actions/step';
import type { Sessions } from '../../browser/sessions';
import type { Tab } from '../../browser/tab';
import { toNavigableUrl } from '../../policy/urls';
import type { AuditFacts } from '../../protocol/audit';
import type { Caller } from '../../protocol/caller';
import { hasCode, messageOf, type TillerError } from '../../protocol/errors';
import type { Command, CommandInfo, Services } from '../command';

type Input = Readonly<Record<string, unknown>>;

type Place = Pick<AuditFacts, 'session' | 'tab' | 'origin'>;

const CHOICE_FIELDS = ['action', 'kind', 'mode', 'format', 'method'];

/** Not the live view's own input and looking, which come many times a second. */
export function isAction({ ownerOnly, isListed, isOversight }: CommandInfo): boolean {
  return !isOversight && (isListed ?? !ownerOnly);
}

/** One call's entries in the audit log. A method that throws has written nothing, and the call must end there. */
export class CallTrail {
  readonly #services: Services;
  readonly #caller: Caller;
  readonly #command: Command;
  #place: Place = {};
  #target: string | undefined;
  #hasBegun = false;

  constructor(services: Services, caller: Caller, command: Command) {
    this.#services = services;
    this.#caller = caller;
    this.#command = command;
  }

  /** Before any of the work. The input has passed the command's schema. A command that this one uses adds nothing. */
  begin(input: Input): void {
    if (this.#hasBegun || !isAction(this.#command)) return;
    this.#hasBegun = true;
    const { session, tab } = addressedBy(this.#services.sessions, this.#caller, this.#command, input);
    this.#place = tab ? placeOf(tab) : { session };
    this.#target = targetOf(input.url);
    this.record({
      event: 'call',
      action: choiceOf(this.#command, input),
      steps: stepKindsOf(input),
      target: this.#target,
    });
  }

  /** Before work on a tab. It makes an entry only if the tab or its origin is not that of the last. */
  reach(tab: Tab, action?: string): void {
    if (!isAction(this.#command)) return;
    const [last, place] = [this.#place, placeOf(tab)];
    if (place.session === last.session && place.tab === last.tab && place.origin === last.origin) return;
    this.#place = place;
    this.record({ event: 'reach', action });
  }

  /** Any other entry of this call, such as an approval. Who calls what, and where, is filled in. */
  record(facts: AuditFacts): void {
    const { tokenName: token, name: caller } = this.#caller;
    this.#services.audit.record({ token, caller, command: this.#command.name, ...this.#place, ...facts });
  }

  /** It never throws, since the call has failed already. */
  fail({ code }: TillerError): void {
    if (code !== 'forbidden' && code !== 'blocked_by_policy') return;
    try {
      this.record({ event: 'refusal', target: this.#target, outcome: code });
    } catch (error) {
      this.#services.host.log.warn('A refusal is not in the audit log', { error: messageOf(error) });
    }
  }
}

function placeOf({ session, id, url }: Tab): Place {
  return { session: session.id, tab: id, origin: URL.parse(url)?.origin };
}

/** Only a session or tab that exists is named, since an id is whatever the caller typed. */
function addressedBy(
  sessions: Sessions,
  caller: Caller,
  command: Command,
  input: Input,
): { session?: string; tab?: Tab } {
  const takes = (field: string): boolean => field in command.input.shape;
  const named = sessions.list(caller).find(({ id }) => id === input.session);
  const session = input.session || !takes('tab') ? named : sessions.selected(caller);
  if (!session || !takes('tab')) return { session: session?.id };
  const tab = input.tab ? session.tabs.find(({ id }) => id === input.tab) : session.currentTab(caller);
  return { session: session.id, tab };
}

/** Only fields whose every value the schema lists, so that none holds what was typed. */
function choiceOf(command: Command, input: Input): string | undefined {
  const isChoice = (field: string): boolean => {
    const schema: unknown = command.input.shape[field];
    return (schema instanceof z.ZodOptional ? schema.unwrap() : schema) instanceof z.ZodEnum;
  };
  const choices = CHOICE_FIELDS.filter((field) => input[field] !== undefined && isChoice(field));
  return choices.length > 0 ? choices.map((field) => String(input[field])).join(' ') : undefined;
}

function stepKindsOf({ steps }: Input): string[] | undefined {
  return Array.isArray(steps) ? steps.map(({ action }: Step) => action) : undefined;
}

function targetOf(url: unknown): string | undefined {
  try {
    return typeof url === 'string' ? toNavigableUrl(url).origin : undefined;
  } catch (error) {
    if (hasCode(error, 'invalid_input', 'blocked_by_policy')) return undefined;
    throw error;
  }
}
