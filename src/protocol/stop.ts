import { TillerError } from './errors';

/** That agents are stopped. A damaged stop file tells neither when nor by whom. */
export interface StopState {
  /** In ISO 8601. */
  at?: string | undefined;
  by?: string | undefined;
}

export function describeStop({ at, by }: StopState): string {
  if (at === undefined || by === undefined) return 'The stop file cannot be read, which counts as a stop.';
  const time = new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return `Stopped on ${time} by ${by}.`;
}

/** For an agent to read, so it does not say how to resume. */
export function stoppedError(): TillerError {
  return new TillerError('stopped', 'A person has stopped all agents. Tell them, and wait until they resume.');
}
