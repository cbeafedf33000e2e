/** An agent's words for the person. They are text, wherever they are shown. */
export interface AgentMessage {
  agent: string;
  text: string;
}

/** Who has a tab, and what its agent wants of the person. */
export interface ControlView {
  /** `own`: it is in the person's own session. `watching`: their input does not reach it. */
  mode: 'own' | 'watching' | 'held';
  /** The agent has asked the person to take over. */
  request?: AgentMessage | undefined;
  note?: AgentMessage | undefined;
}
