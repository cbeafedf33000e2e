/** Who makes a call: one MCP connection, one REST token or one panel. */
export interface Caller {
  /** Each id has its own default session and default tabs. */
  readonly id: string;
  /** For people to read, such as the MCP client's name. */
  readonly name: string;
  /** Callers that came with the same token can reach each other's sessions. */
  readonly tokenName: string;
  /** The owner is the person in charge, and reaches every session. */
  readonly isOwner: boolean;
}

/** Every panel and dashboard is the same caller, so the person's own session outlives any one of them. */
export const PERSON: Caller = { id: 'panel', name: 'You', tokenName: 'owner', isOwner: true };
