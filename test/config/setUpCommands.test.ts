import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { openProfile } from '../../src/store/profiles';
import { localServer } from '../faces/localServer';
import { CLI, cliEnv } from '../support/tillerProcess';
import { UNPRIVILEGED } from '../support/unprivileged';

const IS_ROOT = process.getuid?.() === 0;
const IS_LINUX = process.platform === 'linux';

let dir: string;
let server: Awaited<ReturnType<typeof localServer>>;
/** What the loopback server offers in place of Playwright's download site. */
let archive: Buffer | undefined;

beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'tiller-commands-'));
  archive = undefined;
  server = await localServer((request, response) => {
    if (archive && request.url?.includes('chrom')) response.end(archive);
    else response.writeHead(404).end();
  });
});

afterEach(() => {
  server.close();
  rmSync(dir, { recursive: true, force: true });
});

/** A copy of the command that any user can run, wherever the project is. */
function publicCopy() {
  chmodSync(dir, 0o777);
  for (const path of ['dist', 'node_modules/playwright-core']) {
    cpSync(path, join(dir, path), { recursive: true, dereference: true });
  }
  return join(dir, 'dist/cli.js');
}

async function tiller(args: string[], { env = {}, asOrdinaryUser = false } = {}) {
  const dropsRoot = asOrdinaryUser && IS_ROOT;
  const child = spawn(process.execPath, [dropsRoot ? publicCopy() : CLI, ...args], {
    cwd: dir,
    ...(dropsRoot && UNPRIVILEGED),
    env: {
      ...cliEnv(join(dir, 'data')),
      TILLER_PORT: '0',
      PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST: server.origin,
      PLAYWRIGHT_DOWNLOAD_HOST: server.origin,
      ...env,
    },
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

function saveProgram(name: string, body: string) {
  const path = join(dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

describe('doctor', () => {
  test('launches the browser, and leaves nothing behind', async () => {
    const { code, stdout } = await tiller(['doctor']);
    expect(stdout).toMatch(/ok +Browser +\w+\/\d+\.\S+ starts/);
    expect(stdout).toMatch(IS_ROOT ? /warning +Sandbox .*\n +Run Tiller as an ordinary user/ : /ok +Sandbox/);
    expect(code).toBe(0);
    expect(readdirSync(join(dir, 'data/sessions'))).toEqual([]);
  });

  test('gives every fault its remedy', async () => {
    writeFileSync(join(dir, 'file'), '');
    const { code, stdout } = await tiller([
      'doctor',
      `--port=${server.port}`,
      '--data-dir=file',
      '--executable-path=none',
    ]);
    expect(stdout).toMatch(/failed +Data folder .*\n +Make it writable/);
    expect(stdout).toMatch(/failed +Port .*\n +Stop the program/);
    expect(stdout).toMatch(/failed +Browser .*\n.*tiller install-browser/);
    expect(code).toBe(1);
  });

  test('reports a bad configuration', async () => {
    writeFileSync(join(dir, 'mine.toml'), 'hedded = true');
    const { code, stdout } = await tiller(['doctor', '--config', 'mine.toml']);
    expect(stdout).toMatch(/failed +Configuration +"hedded" in .*\n +Did you mean "headed"\?/);
    expect(code).toBe(1);
  });

  test('fails a program that is not a browser', async () => {
    const { code, stdout } = await tiller(['doctor', '--executable-path', process.execPath]);
    expect(stdout).toMatch(/failed +Browser .*did not start/);
    expect(code).toBe(1);
  });

  test.runIf(IS_ROOT)('fails root without the override', async () => {
    const { code, stdout } = await tiller(['doctor', '--no-allow-root']);
    expect(stdout).toMatch(/failed +Sandbox .*\n.*--allow-root/);
    expect(code).toBe(1);
  });

  test.runIf(IS_LINUX)('tells a missing sandbox from a broken browser', async () => {
    const browser = saveProgram('browser', 'echo "No usable sandbox!" >&2; exit 1');
    const { code, stdout } = await tiller(['doctor', '--executable-path', browser], { asOrdinaryUser: true });
    expect(stdout).toMatch(/failed +Sandbox .*\n +Allow unprivileged user namespaces/);
    expect(code).toBe(1);
  });
});

describe('install-browser', () => {
  test('leaves a machine that has a browser alone', async () => {
    const { code, stdout } = await tiller(['install-browser']);
    expect(stdout).toContain('nothing to install');
    expect(code).toBe(0);
  });

  // A stand-in is the only package manager on PATH, so these tests cannot change the machine.
  const withAptGet = (body: string) => ({
    PATH: dirname(saveProgram('bin/apt-get', body)),
    PLAYWRIGHT_BROWSERS_PATH: join(dir, 'browsers'),
  });

  test.runIf(IS_LINUX)("installs Playwright's download, even if FFmpeg's fails", async () => {
    for (const layout of ['linux', 'linux64', 'linux-arm64']) saveProgram(`zip/chrome-${layout}/chrome`, 'exit 0');
    const git = (...args: string[]) => execFileSync('git', args, { cwd: join(dir, 'zip') });
    git('init', '--quiet');
    git('add', '.');
    archive = git('archive', '--format=zip', git('write-tree').toString().trim());

    const { code, stdout } = await tiller(['install-browser', '--force'], { env: withAptGet('exit 1') });
    expect(stdout).toContain(`Installed ${join(dir, 'browsers')}`);
    expect(code).toBe(0);
  });

  test.runIf(IS_LINUX && IS_ROOT)('as root, falls back to the package manager, and fails if that does', async () => {
    const good = await tiller(['install-browser', '--force'], { env: withAptGet('echo "ran $*"') });
    expect(good).toMatchObject({ code: 0, stdout: expect.stringMatching(/ran update\nran install -y chromium\nInst/) });
    const bad = await tiller(['install-browser', '--force'], { env: withAptGet('exit 100') });
    expect(bad).toMatchObject({ code: 1, stderr: expect.stringContaining('Nor did apt-get') });
  });

  test.runIf(IS_LINUX)('as an ordinary user, names the command to run', async () => {
    const env = withAptGet('echo "ran $*"');
    const { code, stdout, stderr } = await tiller(['install-browser', '--force'], { env, asOrdinaryUser: true });
    expect(stderr).toContain('Run: sudo apt-get update && sudo apt-get install -y chromium');
    expect(stdout).not.toContain('ran update');
    expect(code).toBe(1);
  });
});

test('profiles lists them, and deletes only one that is not in use', async () => {
  await (await openProfile(join(dir, 'data'), 'home', 's1')).release();
  const held = await openProfile(join(dir, 'data'), 'work', 's2');
  expect((await tiller(['profiles'])).stdout).toMatch(/^home\nwork\tin use by .*s2.*\n$/);
  expect(await tiller(['profiles', 'delete', 'work'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/in use/),
  });
  await held.release();

  expect((await tiller(['profiles', 'delete', 'work'])).code).toBe(0);
  expect((await tiller(['profiles', 'list'])).stdout).toBe('home\n');
  expect((await tiller(['profiles', '--data-dir', 'other'])).stdout).toBe('');
});
