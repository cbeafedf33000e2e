/** Less than a call's default time limit, so that the agent gets a refusal with its remedy, not a timeout. */
export const SERVER_ANSWER_WAIT_MS = 40_000;

/** `unseen`: the question stands, but nobody is looking. `unasked`: it could not be put. */
export type ServerAnswer = 'allowed' | 'denied' | 'unanswered' | 'unseen' | 'unasked';

/** The local servers that the person allows beside the `allowedHosts` option, each as `host:port`. */
export interface ServerGrants {
  /** Where the person is asked, to follow the word "in". */
  readonly place: string;
  /** Read at each use. */
  readonly hosts: readonly string[];
  /** A server whose address the person has just typed needs no question. */
  noteTyped(server: string | undefined): void;
  /** On a yes the server is in `hosts` from then on. */
  ask(server: string): Promise<ServerAnswer>;
}
