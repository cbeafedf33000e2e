import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as processes from '../../src/store/processes';
import { deleteProfile, listProfiles, openProfile } from '../../src/store/profiles';
import { listen, temporaryFolder } from '../egress/fixtures';
import { launch, makeGate } from '../egress/rig';
import { startRuntime } from '../sources/startRuntime';

/** Leaves a lock as another process would have. */
async function plantLock(dataDir, changes) {
  await openProfile(dataDir, 'work', 'old');
  const lock = join(dataDir, 'profile-locks', 'work');
  const file = join(lock, readdirSync(lock)[0]);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...changes }));
  return file;
}

test('a profile is made, locked, listed and deleted', async () => {
  const dataDir = temporaryFolder();
  expect(await listProfiles(dataDir)).toEqual([]);
  const profile = await openProfile(dataDir, 'Work', 's1');
  const holder = `session s1 of process ${process.pid}`;
  const locked = { code: 'profile_locked', message: expect.stringContaining(holder) };

  expect(statSync(join(dataDir, 'profiles', 'work')).mode & 0o777).toBe(0o700);
  expect(await listProfiles(dataDir)).toEqual([{ name: 'work', holder }]);
  await expect(openProfile(dataDir, 'work', 's2')).rejects.toMatchObject(locked);
  await expect(deleteProfile(dataDir, 'work')).rejects.toMatchObject(locked);

  await profile.release();
  expect(await listProfiles(dataDir)).toEqual([{ name: 'work' }]);
  await expect(deleteProfile(dataDir, 'wrok')).rejects.toThrow(/no profile named "wrok".*work/);
  await deleteProfile(dataDir, 'work');
  expect(await listProfiles(dataDir)).toEqual([]);
});

test.each(['', '..', '../x', '/tmp/x', 'a\\b', '.hidden', 'a b', 'a.', 'NUL', 'a\n', 'x'.repeat(65)])(
  '%j names no profile',
  async (name) => {
    const dataDir = temporaryFolder();
    await expect(openProfile(dataDir, name, 's1')).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(deleteProfile(dataDir, name)).rejects.toMatchObject({ code: 'invalid_input' });
    expect(readdirSync(dataDir)).toEqual([]);
  },
);

test("a newer version's profile is refused and left alone", async () => {
  const dataDir = temporaryFolder();
  const folder = join(dataDir, 'profiles', 'work');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'profile.json'), '{"version":2}');
  await expect(openProfile(dataDir, 'work', 's1')).rejects.toThrow(/newer Tiller/);
  await expect(deleteProfile(dataDir, 'work')).rejects.toThrow(/newer Tiller/);
  expect(readdirSync(folder)).toEqual(['profile.json']);
});

test('a link to another folder is not opened', async () => {
  const [dataDir, everyday] = [temporaryFolder(), temporaryFolder()];
  mkdirSync(join(dataDir, 'profiles'));
  symlinkSync(everyday, join(dataDir, 'profiles', 'work'));
  await expect(openProfile(dataDir, 'work', 's1')).rejects.toThrow(/is a link/);
  expect(readdirSync(everyday)).toEqual([]);
});

describe('a lock', () => {
  test.each([
    ['a dead process', () => ({ pid: spawnSync('true').pid })],
    ['an earlier process with the same id', () => ({ started: '1' })],
  ])('of %s goes to exactly one of many contenders', async (_holder, changes) => {
    for (let round = 0; round < 10; round++) {
      const dataDir = temporaryFolder();
      await plantLock(dataDir, changes());
      const contenders = Array.from({ length: 8 }, (_, index) => openProfile(dataDir, 'work', `s${index}`));
      const outcomes = (await Promise.allSettled(contenders)).map((outcome) => outcome.reason?.code ?? 'won');
      expect(outcomes.sort()).toEqual([...Array(7).fill('profile_locked'), 'won']);
    }
  });

  test('with no start time, as on macOS and Windows, holds until the machine restarts', async () => {
    const startOf = vi.spyOn(processes, 'startOf').mockResolvedValue(undefined);
    onTestFinished(() => startOf.mockRestore());
    const dataDir = temporaryFolder();
    const file = await plantLock(dataDir, {});
    const afterBoot = new Date(Date.now() - (uptime() * 1000) / 2);
    utimesSync(file, afterBoot, afterBoot);
    await expect(openProfile(dataDir, 'work', 's1')).rejects.toMatchObject({ code: 'profile_locked' });
    utimesSync(file, 0, 0);
    await expect(openProfile(dataDir, 'work', 's1')).resolves.toBeDefined();
  });

  test('from another machine holds until its heartbeat stops', async () => {
    const dataDir = temporaryFolder();
    const file = await plantLock(dataDir, { machine: 'elsewhere' });
    await expect(openProfile(dataDir, 'work', 's1')).rejects.toThrow(/on elsewhere/);
    utimesSync(file, 0, 0);
    await expect(openProfile(dataDir, 'work', 's1')).resolves.toBeDefined();
  });
});

test.each([undefined, 'SIGTERM', 'SIGKILL'])('a login survives a runtime that ends (signal: %s)', async (signal) => {
  const dataDir = temporaryFolder();
  const server = createServer((incoming, outgoing) => {
    const isLogin = incoming.url === '/login';
    outgoing.setHeader('content-type', 'text/html');
    outgoing.setHeader('set-cookie', isLogin ? ['session=1; HttpOnly', 'lasting=2; Max-Age=3600'] : []);
    outgoing.end(isLogin ? '<body><script>localStorage.token = 3</script>' : incoming.headers.cookie);
  });
  const origin = `http://localhost:${await listen(server)}`;
  const first = await startRuntime({ dataDir, profile: 'work', url: `${origin}/login` });
  await expect(openProfile(dataDir, 'work', 's2')).rejects.toThrow(`process ${first.pid}`);
  await first.stop(signal);

  const second = await launch(dataDir, makeGate({ options: { allowPrivateNetwork: true } }), { profile: 'work' });
  onTestFinished(second.close);
  const tab = await second.newTab();
  await tab.goto(origin);
  expect(await tab.run('[document.body.innerText, localStorage.token]')).toEqual(['session=1; lasting=2', '3']);
  const { targetInfos } = await second.root.send('Target.getTargets');
  expect(targetInfos.map(({ url }) => url)).toEqual([`${origin}/`]);
});
