import { TillerError } from '../../protocol/errors';
import { filledIn, gapsOf, requireSteps, secretNamesOf, type SecretValues } from '../../recording/playable';
import { Replayer, type Stage } from '../../recording/replay/replayer';
import { differenceLines, verdictOf } from '../../recording/replay/reportLines';
import type { Run, RunSettings } from '../../store/runFormat';
import { permissionsOf } from '../admit';
import { emulate, type EmulateInput } from '../browserEmulate';
import type { Call, Reply } from '../command';
import { untrusted, warningFor } from '../replies/untrusted';

/** Replays a run in a session of its own, which is closed afterwards. The caller's default session stays as it is. */
export async function replayReply(call: Call, run: Run, known: SecretValues, profile?: string): Promise<Reply> {
  requireSteps(run);
  const names = secretNamesOf(run);
  const missing = names.filter((name) => !known.has(name));
  if (missing.length > 0) {
    const remedy =
      'Pass secrets as NAME=value. What a person typed is theirs to give, with tiller replay or in the editor.';
    throw new TillerError('invalid_input', `The run needs values for ${missing.join(', ')}. ${remedy}`);
  }
  const secrets = new Map([...known].filter(([name]) => names.includes(name)));
  const session = await call.sessions.open(call.caller, { profile });
  const release = session.hold();
  const stage: Stage = {
    session,
    permissions: permissionsOf(call),
    onTab: (tab, work) => call.onTab({ session: session.id, tab: tab.id }, work),
    emulate: (turn, settings) => emulate(turn, inputOf(settings, secrets)),
    onStep(index, count, { action }) {
      call.signal.throwIfAborted();
      call.renewTime();
      call.progress(`Step ${index + 1} of ${count}: ${action}`);
    },
  };
  try {
    const report = await new Replayer(stage, run, secrets).replay();
    const listing = differenceLines(report.differences).join('\n');
    const lines = [verdictOf(report), ...(listing ? [...gapsOf(run), warningFor(listing), untrusted(listing)] : [])];
    const data = { same: report.differences.length === 0, ...report, untrustedContent: true };
    return { text: lines.filter(Boolean).join('\n'), data, summary: verdictOf(report) };
  } finally {
    release();
    await session.close();
  }
}

function inputOf({ headers, credentials, ...plain }: RunSettings, secrets: SecretValues): EmulateInput {
  return {
    ...plain,
    headers: headers?.map(({ name, value }) => `${name}: ${filledIn(value, secrets)}`),
    credentials: credentials && `${filledIn(credentials.username, secrets)}:${filledIn(credentials.password, secrets)}`,
  };
}
