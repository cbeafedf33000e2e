/** Less than a call's default time limit, so that the agent gets a refusal with its remedy, not a timeout. */
export const SERVER_ANSWER_WAIT_MS = 40_000;
/** An agent that tries port after port must not bury the person in questions. */
export const MAX_SERVER_QUESTIONS = 10;

export interface ServerQuestion {
  /** As `host:port`. */
  server: string;
  /** The name that it gave itself. Undefined if the person's own action led there. */
  agent?: string | undefined;
}

export type ServerAnswer =
  | 'allowed'
  | 'denied'
  | 'unanswered'
  /** The question stands, but nobody is looking. */
  | 'unseen'
  /** Too many stand already. */
  | 'crowded'
  /** A stop ended it. */
  | 'withdrawn'
  /** It could not be put. */
  | 'unasked';

/** The local servers that the person allows beside the `allowedHosts` option, each as `host:port`. */
export interface ServerGrants {
  /** Where the person is asked, to follow the word "in". */
  readonly place: string;
  /** Read at each use. */
  readonly hosts: readonly string[];
  /** A server whose address the person has just typed needs no question. */
  noteTyped(server: string | undefined): void;
  /** Calls for one server share a question. On a yes the server is in `hosts` from then on. */
  ask(question: ServerQuestion): Promise<ServerAnswer>;
  /** No question that stands can be answered with a yes any more. */
  withdrawAll(): void;
}
