import { beforeEach } from 'vitest';
import { useAgent } from '../support/agent';

export const click = (text: string) => ({ action: 'click', text });

/** An agent whose every test starts with no session, and so with an empty record. */
export function useTracingAgent() {
  const agent = useAgent();
  beforeEach(() => agent.call('browser_session', { action: 'close' }).then(() => undefined));
  const trace = (action: string, input: object = {}) => agent.call('browser_trace', { action, ...input });
  /** The steps as the list tells them, without their times. */
  const steps = async () =>
    [...(await trace('list')).matchAll(/^\d+\. [\d:]+ (.*)$/gm)].map(([, line]) => line.replace(/, \d+ ms/, ''));
  return { agent, trace, steps };
}
