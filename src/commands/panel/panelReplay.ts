import * as z from 'zod';
import { defineCommand } from '../command';
import { parseInput } from '../parseInput';
import { BY_A_PERSON } from './panelCommand';

export const panelReplay = defineCommand({
  ...BY_A_PERSON,
  isListed: true,
  isUnattended: true,
  name: 'panel_replay',
  title: 'Replay',
  description: 'Replays a run in a fresh session, with the values that the person gave for its placeholders.',
  effect: 'consequential',
  input: { run: z.unknown(), secrets: z.record(z.string(), z.string()) },
  async run(call, { run, secrets }) {
    const [{ replayReply }, { runSchema }] = await Promise.all([
      import('../trace/replayReply'),
      import('../../store/runFormat'),
    ]);
    return replayReply(call, parseInput('panel_replay', runSchema, run), new Map(Object.entries(secrets)));
  },
});
