import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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

/** A real runtime in this process, on a free port, whose pages may reach loopback servers. */
export async function startTestRuntime(overrides: Partial<Options> = {}, hostOverrides: Partial<Host> = {}) {
  const { remove, ...setUp } = await runtimeSetUp(overrides, hostOverrides);
  const runtime = await startRuntime(setUp.options, setUp.host);

  /** One REST request, with the agent's token unless another is given. */
  const rest = async (method: string, path: string, input?: unknown, token = runtime.agentToken) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(runtime.origin + path, { method, headers, body: JSON.stringify(input) });
    return { status: response.status, body: await response.json() };
  };
  return { ...runtime, ...setUp, rest, close: () => runtime.close().finally(remove) };
}

export type TestRuntime = Awaited<ReturnType<typeof startTestRuntime>>;
