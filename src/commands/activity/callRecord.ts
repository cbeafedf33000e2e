import * as z from 'zod';
import { passwordsOf } from '../../browser/actions/filledPasswords';
import type { Step } from '../../browser/actions/step';
import type { Turn } from '../../browser/turn';
import { withoutSecrets } from '../../policy/withoutSecrets';
import { TillerError } from '../../protocol/errors';
import { shorten } from '../../protocol/shorten';
import type { CallRow } from '../../protocol/uiViews';
import type { CommandInfo, Reply } from '../command';
import { changesOf } from './describeChanges';
import { describeFields, describeSteps, enteredValues, stepsOf } from './describeInput';

const MAX_LINE_LENGTH = 300;

const eventsSchema = z.array(z.string()).catch([]);

/** Fills in one call's row as the call goes on. It lives only as long as the call; the row holds no secret. */
export class CallRecord {
  readonly row: CallRow;
  readonly #command: CommandInfo;
  readonly #steps: Step[];
  readonly #secrets: readonly string[];
  readonly #startedAt = performance.now();
  #turn: Turn | undefined;
  #before: { url: string; documentCount: number } | undefined;

  constructor(row: CallRow, command: CommandInfo, input: unknown, secrets: readonly string[]) {
    this.row = row;
    this.#command = command;
    this.#secrets = secrets;
    this.#steps = command.name === 'browser_act' ? stepsOf(input) : [];
    // The input of a person's command may be what they typed.
    const fields = command.ownerOnly ? {} : input;
    row.asked = this.#fit(this.#steps.length > 0 ? describeSteps(this.#steps) : describeFields(fields));
  }

  /** The call has its turn on a tab. */
  enter(turn: Turn): void {
    const { tab } = turn;
    this.#turn = turn;
    this.#before = { url: tab.url, documentCount: tab.load.documentCount };
    Object.assign(this.row, { session: tab.session.id, tab: tab.id });
    // Which of the values are passwords is not known yet, and a later step may quote one.
    const values = enteredValues(this.#steps).filter((value) => value.length > 3);
    const quotes = (text: string | undefined): boolean => values.some((value) => text?.includes(value));
    const steps = this.#steps.map((step) => (quotes(step.value) ? { ...step, expect: 'value' as const } : step));
    this.row.asked = this.#fit(steps.length > 0 ? describeSteps(steps, tab.seen?.lines ?? []) : this.row.asked);
  }

  finish(result: Reply | TillerError): void {
    const { row } = this;
    row.outcome = result instanceof TillerError ? result.code : 'ok';
    row.durationMs = Math.round(performance.now() - this.#startedAt);
    if (this.#command.ownerOnly) return;

    const changes = this.#turn && changesOf(this.#turn);
    const events = result instanceof TillerError ? [] : eventsSchema.parse(result.data?.events ?? []);
    const lines = [...events.map((event) => `! ${event}`), ...(changes?.lines ?? [])];
    row.changes = this.#fit(lines);
    row.asked = this.#fit(row.asked);
    if (result instanceof TillerError) {
      // After its first line, an error quotes the page.
      const cause = result.message.split('\n', 1);
      row.summary = this.#fit(cause, enteredValues(this.#steps)).join('');
    } else {
      const answer = result.image ? 'Returned a picture' : `Returned ${result.text.length} characters`;
      row.summary = this.#fit([result.summary ?? this.#navigation() ?? changes?.summary ?? answer]).join('');
    }
  }

  #navigation(): string | undefined {
    const tab = this.#turn?.tab;
    if (!tab || !this.#before) return undefined;
    if (tab.url !== this.#before.url) return `Navigated to ${tab.url}`;
    return tab.load.documentCount === this.#before.documentCount ? undefined : 'The page reloaded';
  }

  #fit(lines: string[], alsoSecret: string[] = []): string[] {
    const session = this.#turn?.tab.session;
    const known = [...this.#secrets, ...(session ? passwordsOf(session) : []), ...alsoSecret];
    const masked = lines.map((line) => session?.control.typed.mask(line) ?? line);
    // Copied, because a slice would keep the whole of its source alive.
    return masked.map((line) => {
      const safe = withoutSecrets(line, known);
      return Buffer.from(shorten(session?.redactor.text(safe) ?? safe, MAX_LINE_LENGTH)).toString();
    });
  }
}
