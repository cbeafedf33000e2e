import { AssertionError } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import { SERVERS, withServer } from '../bench/servers.mjs';
import { Agent } from './agent.mjs';
import { withSite } from './site.mjs';

/** Some apps save a moment after the last change. */
const SAVING_MS = 2000;
const POLL_MS = 100;

/** Runs one task with a server, a browser and an API of its own. */
export function runTask(app, task) {
  return withSite(({ origin, library }) =>
    withServer(SERVERS.Tiller, async ({ call }) => {
      const agent = new Agent(call);
      const objection = async () => objectionOf(task, await readState(call, app), library);
      let failure;
      try {
        await agent.open(origin + app.path);
        if (!(await objection())) throw new Error('The judge passes the untouched app.');
        await task.run(agent);
        failure = await lasting(objection);
      } catch (error) {
        failure = error.message;
      }
      return { failure, calls: agent.calls, tokens: agent.tokens, transcript: agent.transcript };
    }),
  );
}

/** Goes around the agent, so it is neither counted nor seen by the task. */
async function readState(call, { state = 'null' }) {
  const reply = await call('browser_evaluate', { expression: `JSON.stringify(${state})`, maxChars: 2_000_000 });
  const quoted = reply.split('\n').find((line) => line.startsWith('"'));
  return JSON.parse(JSON.parse(quoted));
}

/** Only a failed assertion is a verdict. Any other error is a broken judge. */
function objectionOf(task, state, library) {
  try {
    task.judge(state, library);
    return undefined;
  } catch (error) {
    if (error instanceof AssertionError) return error.message;
    throw error;
  }
}

async function lasting(objection) {
  const deadline = Date.now() + SAVING_MS;
  for (;;) {
    const found = await objection();
    if (!found || Date.now() >= deadline) return found;
    await delay(POLL_MS);
  }
}
