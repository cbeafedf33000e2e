import type { Description, FoundCheck, FoundQuery } from '../protocol/locator';
import type { RunRequest, RunStep } from '../store/runFormat';

/** A text that must not leave the session. */
export interface Secret {
  /** What its placeholder is named after. */
  label: string;
  value: string;
  isPersons: boolean;
  /** The step that entered it. */
  step?: number | undefined;
}

export interface SeenCheck extends FoundCheck {
  tab: string;
  /** Of the text or the control that it came from, to drop it if that proves to change by itself. */
  shape?: string | undefined;
}

type Unchanged = 'action' | 'by' | 'position' | 'toPosition' | 'base64' | 'expect' | 'timeoutMs' | 'way' | 'settings';

/** What is known of a step as it begins. */
export interface Intent extends Pick<RunStep, Unchanged> {
  value?: string | undefined;
  promptText?: string | undefined;
}

/** One step in a session's memory. Its texts are still as they were: `toRun` puts the placeholders in. */
export interface Entry extends Intent {
  readonly id: number;
  readonly tab: string;
  /** Where the tab was before it. */
  readonly page: string;
  startedAt: number;
  endedAt?: number;
  /** Undefined while it runs. */
  outcome?: string;
  hadSentInput?: boolean;
  target?: FoundQuery[] | undefined;
  to?: FoundQuery[] | undefined;
  unreachable?: boolean;
  description?: Description;
  /** It stands for `value`, or in a dialog step for `promptText`. */
  secret?: Secret;
  url?: string | undefined;
  opens?: string;
  download?: string;
  /** What the step itself expected, as a check. */
  expected?: SeenCheck | undefined;
  checks: SeenCheck[];
  readonly exceptions: string[];
  readonly requests: RunRequest[];
}

/** Among a run's `unrecorded`, it stands for the steps on a site that is closed to agents. */
export const CLOSED_SITE = 'closed site';
