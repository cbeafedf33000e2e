import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import * as z from 'zod';
import type { Pipeline } from '../../src/commands/pipeline';
import type { Host } from '../../src/protocol/host';
import { optionsSchema, type Options } from '../../src/protocol/options';
import { createLogger } from '../../src/runtime/logger';
import { startRuntime } from '../../src/runtime/runtime';
import { DIST } from './tillerProcess';

/** Options and a host for a runtime, with a data folder and one root of its own. `remove` deletes both. */
export async function runtimeSetUp(overrides: Partial<Options> = {}, hostOverrides: Partial<Host> = {}) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'tiller-test-')));
  const root = join(folder, 'workspace');
  await mkdir(root);
  const options: Options = {
    ...optionsSchema.parse({}),
    dataDir: join(folder, 'data'),
    executablePath: process.env.TILLER_EXECUTABLE_PATH,
    allowRoot: true,
    allowedHosts: ['127.0.0.1', 'localhost'],
    // No test may reach a real search engine.
    searchProviders: ['searxng'],
    port: 0,
    ...overrides,
  };
  const logLines: string[] = [];
  const log = createLogger({ logLevel: 'debug', logFormat: 'text' }, (line) => logLines.push(line));
  const host: Host = { log, assetsDir: DIST, roots: () => [root], ...hostOverrides };
  const remove = () => rm(folder, { recursive: true, force: true });
  return { options, host, folder, root, dataDir: options.dataDir, logLines, remove };
}

/** Every reply of every test must be what the OpenAPI document declares. Returns where those that are not are noted. */
function holdRepliesToOutputs(pipeline: Pipeline) {
  const strays = new Set<string>();
  const run = pipeline.run.bind(pipeline);
  pipeline.run = async (caller, name, ...rest) => {
    const reply = await run(caller, name, ...rest);
    const output = pipeline.commands.find((command) => command.name === name)?.output;
    const sent = JSON.parse(JSON.stringify(reply.data ?? {}));
    const error = output && z.strictObject(output()).safeParse(sent).error;
    if (error) strays.add(`${name}: ${z.prettifyError(error)}`);
    return reply;
  };
  return strays;
}

/** A real runtime in this process, on a free port, whose pages may reach loopback servers. */
export async function startTestRuntime(overrides: Partial<Options> = {}, hostOverrides: Partial<Host> = {}) {
  const { remove, ...setUp } = await runtimeSetUp(overrides, hostOverrides);
  const runtime = await startRuntime(setUp.options, setUp.host);
  const strayReplies = holdRepliesToOutputs(runtime.pipeline);

  /** One REST request, with the agent's token unless another is given. */
  const rest = async (method: string, path: string, input?: unknown, token = runtime.agentToken) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(runtime.origin + path, { method, headers, body: JSON.stringify(input) });
    return { status: response.status, body: await response.json() };
  };
  const close = async () => {
    await runtime.close().finally(remove);
    expect([...strayReplies]).toEqual([]);
  };
  return { ...runtime, ...setUp, rest, close };
}

export type TestRuntime = Awaited<ReturnType<typeof startTestRuntime>>;
