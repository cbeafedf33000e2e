import * as z from 'zod';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { defineCommand } from '../command';

export const stopAgents = defineCommand({
  name: 'stop_agents',
  title: 'Stop all agents',
  description:
    'Ends every call in flight, closes agent sockets and revokes issued tokens, in every runtime of the data folder. It holds until a person resumes. Needs the scope admin.',
  effect: 'consequential',
  isQuick: true,
  isOversight: true,
  input: PANEL_INPUTS.stop_agents,
  output: () => ({ stopped: z.literal(true) }),
  scope: () => 'admin',
  async run({ killSwitch, caller }) {
    await killSwitch.stop({ token: caller.tokenName, caller: caller.name });
    return { text: 'Agents are stopped until a person resumes.', data: { stopped: true } };
  },
});

export const resumeAgents = defineCommand({
  name: 'resume_agents',
  title: 'Resume agents',
  description: "Ends a stop. Tokens that it revoked stay revoked. Needs the owner's token.",
  effect: 'consequential',
  ownerOnly: true,
  isListed: true,
  isOversight: true,
  input: PANEL_INPUTS.resume_agents,
  output: () => ({ stopped: z.literal(false) }),
  async run({ killSwitch, caller }) {
    const wasStopped = await killSwitch.resume({ token: caller.tokenName, caller: caller.name });
    const text = wasStopped ? 'Agents may work again.' : 'Agents were not stopped.';
    return { text, data: { stopped: false } };
  },
});
