import * as z from 'zod';
import { defineCommand, optionalId } from './command';
import { traceOutput } from './outputs/stateOutputs';
import { refuseUnused } from './refuseUnused';

const INPUTS_OF_ACTION = {
  list: ['from', 'session'],
  export: ['from', 'session', 'path'],
  test: ['from', 'session', 'path'],
  replay: ['from', 'session', 'path', 'secrets', 'profile'],
};

const input = {
  action: z.enum(['list', 'export', 'replay', 'test']),
  path: z.string().optional(),
  from: z.int().min(1).optional().describe('First step'),
  secrets: z.array(z.string().max(100_000)).max(1000).optional().describe('NAME=value'),
  profile: z.string().optional(),
  session: optionalId,
};
export type TraceInput = z.output<z.ZodObject<typeof input>>;

export const browserTrace = defineCommand({
  name: 'browser_trace',
  title: 'The record of the run',
  description:
    'Steps are always recorded. test: Playwright code. replay: redo them, or an exported path, in a fresh session; says what differs.',
  effect: 'consequential',
  input,
  output: traceOutput,
  scope: ({ action, path }) => (action === 'replay' || path !== undefined ? 'act' : 'read'),
  async run(call, given) {
    refuseUnused(given, given.action, INPUTS_OF_ACTION[given.action], INPUTS_OF_ACTION.replay);
    return (await import('./trace/traceReply')).traceReply(call, given);
  },
});
