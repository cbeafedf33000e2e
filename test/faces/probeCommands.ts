import * as z from 'zod';
import { defineCommand, type Command } from '../../src/commands/command';
import { COMMANDS } from '../../src/commands/registry';

/** The labels of the `probe_wait` calls that have started, and of those that were told to stop. */
export const waits = { started: [] as string[], aborted: [] as string[] };

const about = { title: 'Probe', description: 'Shows a test what a face passes on.', effect: 'read' } as const;

/** Adds commands that show what a face passes on, to the runtimes that this test file starts. */
export function addProbeCommands() {
  (COMMANDS as Command[]).push(
    defineCommand({
      ...about,
      name: 'probe_wait',
      input: { label: z.string() },
      run(call, { label }) {
        waits.started.push(label);
        call.signal.addEventListener('abort', () => waits.aborted.push(label));
        call.progress('one');
        call.progress('two');
        return new Promise(() => {});
      },
    }),
    defineCommand({
      ...about,
      name: 'probe_echo',
      core: true,
      input: { text: z.string() },
      run: async (_call, { text }) => ({
        text,
        data: { size: text.length },
        image: { mimeType: 'image/png', base64: 'AAAA' },
      }),
    }),
    defineCommand({ ...about, name: 'probe_owner', ownerOnly: true, input: {}, run: async () => ({ text: 'done' }) }),
  );
}
