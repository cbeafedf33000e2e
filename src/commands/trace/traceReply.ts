import { awaitHandBack } from '../../browser/control/untilControl';
import { PERSON } from '../../protocol/caller';
import { TillerError } from '../../protocol/errors';
import { gapsOf, requireSteps, secretNamesOf, startingAt } from '../../recording/playable';
import { writeTest } from '../../recording/playwright/writeTest';
import { withoutVault } from '../../recording/vaultPlaceholders';
import { readRunFile, runFileText } from '../../store/runFile';
import type { Run } from '../../store/runFormat';
import { saveNewFile } from '../../store/saveNewFile';
import { admitPath } from '../admit';
import type { TraceInput } from '../browserTrace';
import type { Call, Reply } from '../command';
import { untrusted, warningFor } from '../replies/untrusted';
import { listReply } from './listReply';
import { replayReply } from './replayReply';

const TEST_FILE = /\.(spec|test)\.ts$/;

export async function traceReply(call: Call, input: TraceInput): Promise<Reply> {
  const { action, path, from, session: id } = input;
  const given = parseSecrets(input.secrets ?? []);
  if (action === 'replay' && path !== undefined) {
    if (id ?? from) {
      throw new TillerError('invalid_input', 'A file is replayed whole. Give a path, or session and from.');
    }
    const saved = withoutVault(await readRunFile(await admitPath(call, path, 'read')), (name) => given.has(name));
    return replayReply(call, saved, given, input.profile);
  }

  // Where a person is, while they hold a tab, is not the agent's to know.
  const session = call.sessions.list(call.caller).find((open) => open.id === id) ?? call.sessions.selected(call.caller);
  if (session && call.caller.id !== PERSON.id) await awaitHandBack(session, call.signal);
  const recorded = await call.runs.get(call.caller, id, action !== 'list');
  if (action === 'list') return listReply(recorded.run, from, call.options.maxChars);
  const run = startingAt(recorded, from);
  requireSteps(run);
  if (action === 'export') return exportReply(call, run, path);
  if (action === 'test') return testReply(call, run, path);
  // An agent may enter again what it entered itself, but not what a person typed.
  const own = [...recorded.secrets].filter(([, { isPersons }]) => !isPersons);
  const secrets = new Map([...own.map(([name, { value }]) => [name, value] as const), ...given]);
  return replayReply(call, run, secrets, input.profile);
}

function parseSecrets(pairs: string[]): Map<string, string> {
  const entries = pairs.map((pair, index): [string, string] => {
    const [, name, value = ''] = /^([A-Z][A-Z\d_]*)=(.*)$/s.exec(pair) ?? [];
    if (name) return [name, value];
    throw new TillerError(
      'invalid_input',
      `secrets[${index}] is not NAME=value, with the placeholder's name in capitals.`,
    );
  });
  return new Map(entries);
}

async function exportReply(call: Call, run: Run, path = defaultPath()): Promise<Reply> {
  if (!/\.json$/i.test(path)) {
    throw new TillerError('invalid_input', 'The path has to end in .json, such as login.tiller.json.');
  }
  const file = await admitPath(call, path, 'write');
  await saveNewFile(file, Buffer.from(runFileText(run)));
  const secrets = secretNamesOf(run);
  const lines = [
    `Saved ${run.steps.length} ${run.steps.length === 1 ? 'step' : 'steps'} to ${file}.`,
    ...(secrets.length > 0 ? [`A replay needs values for ${secrets.join(', ')}.`] : []),
    ...gapsOf(run),
  ];
  return {
    text: lines.join('\n'),
    data: { path: file, steps: run.steps.length, secrets },
    summary: 'Exported the run',
  };
}

function defaultPath(): string {
  return `run-${new Date().toISOString().slice(0, 23).replace(/\D/g, '-')}.tiller.json`;
}

async function testReply(call: Call, run: Run, path: string | undefined): Promise<Reply> {
  const { code, remarks } = writeTest(run);
  const summary = 'Wrote a test';
  if (path !== undefined) {
    if (!TEST_FILE.test(path)) throw new TillerError('invalid_input', 'The path has to end in .spec.ts or .test.ts.');
    const file = await admitPath(call, path, 'write');
    await saveNewFile(file, Buffer.from(code));
    return { text: [`Saved the test to ${file}.`, ...remarks].join('\n'), data: { path: file, code }, summary };
  }
  // A part of a test would be of no use.
  if (code.length > call.options.maxChars) {
    const remedy = 'Give a path such as tests/run.spec.ts to save it, or from to start later.';
    throw new TillerError('too_large', `The test has ${code.length} characters, more than maxChars. ${remedy}`);
  }
  const lines = [
    'A test for @playwright/test. Its strings quote the page.',
    ...remarks,
    warningFor(code),
    untrusted(code.trimEnd()),
  ];
  return { text: lines.filter(Boolean).join('\n'), data: { code, untrustedContent: true }, summary };
}
