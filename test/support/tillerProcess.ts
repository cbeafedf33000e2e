import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export const DIST = join(import.meta.dirname, '../../dist');
export const CLI = join(DIST, 'cli.js');

/** An environment that keeps the built command away from the developer's own configuration and data. */
export function cliEnv(dataDir: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^TILLER_(?!EXECUTABLE_PATH)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    XDG_CONFIG_HOME: join(dataDir, 'no-config'),
    // No test may reach the developer's own keychain.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(dataDir, 'no-bus')}`,
    TILLER_DATA_DIR: dataDir,
    TILLER_ALLOW_ROOT: 'true',
    // No test may reach a real search engine.
    TILLER_SEARCH_PROVIDERS: 'searxng',
  };
}

interface SetUp {
  dataDir: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** A command that runs Node, such as `nsenter` with its flags. */
  through?: string[];
}

/** Starts the built command. `output` grows as it prints, and `exited` gives its exit code. */
export function spawnTiller(args: string[], setUp: SetUp) {
  const env = { ...cliEnv(setUp.dataDir), ...setUp.env };
  const [program, ...rest] = [...(setUp.through ?? []), process.execPath, CLI, ...args];
  const child = spawn(program, rest, { cwd: setUp.cwd, env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  return { child, output, exited };
}

export async function runTiller(...args: Parameters<typeof spawnTiller>) {
  const { child, output, exited } = spawnTiller(...args);
  child.stdin.end();
  const code = await exited;
  return { code, ...output };
}
