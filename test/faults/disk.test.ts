import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { verifyAudit } from '../../src/store/audit/verifyAudit';
import { runtimeSetUp } from '../support/runtime';
import { startServe } from '../support/served';
import { runTiller } from '../support/tillerProcess';

const FULL = /storage_failed.*no space left.*The disk is full\. Free some space/;

/** A real file system of this size, in a mount namespace of its own. `path` leads to it from outside. */
async function smallDisk(size: string) {
  const { folder, root, dataDir, remove } = await runtimeSetUp();
  const point = join(folder, 'disk');
  await mkdir(point);
  const script = `mount -t tmpfs -o size=${size} none "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, point]);
  onTestFinished(() => void holder.kill());
  onTestFinished(remove);
  await once(holder.stdout, 'data', { signal: AbortSignal.timeout(15_000) });
  const path = `/proc/${holder.pid}/root${point}`;
  const filler = join(path, 'filler');
  const enter = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials', `--wd=${root}`];
  return {
    point,
    path,
    enter,
    place: { dataDir, cwd: root },
    fill: () => expect(writeFile(filler, Buffer.alloc(50_000_000))).rejects.toThrow('ENOSPC'),
    free: () => rm(filler),
    lock: () => execFileSync(enter[0], [...enter.slice(1), 'mount', '-o', 'remount,ro,bind', point]),
  };
}

test('a full data folder is named with its remedy, harms no file, and works again once there is room', async () => {
  const disk = await smallDisk('40m');
  const place = { ...disk.place, dataDir: disk.point, through: disk.enter };
  const tiller = await startServe([], place);
  onTestFinished(async () => void (await tiller.close()));
  const grant = () => runTiller(['sites', 'grant', 'a.test', 'read'], place);
  expect((await grant()).code).toBe(0);
  const filesNow = async () =>
    (await readdir(disk.path, { recursive: true })).filter((name) => /sites|issued/.test(name));
  const before = await filesNow();

  await disk.fill();
  expect((await tiller.tool('browser_session', { action: 'create' })).text).toMatch(FULL);
  expect((await grant()).stderr).toMatch(FULL);
  // Enough entries to pass the end of the log's last block.
  for (let call = 0; call < 30; call++) await tiller.tool('browser_session', { action: 'list' });
  expect((await tiller.tool('browser_session', { action: 'create' })).text).toMatch(FULL);
  expect(await filesNow()).toEqual(before);
  expect(JSON.parse(await readFile(join(disk.path, 'sites/a.test.json'), 'utf8')).level).toBe('read');

  await disk.free();
  expect((await tiller.tool('browser_session', { action: 'create' })).status).toBe(200);
  expect((await verifyAudit(disk.path)).problems).toEqual([]);
});

test('a file that does not fit is not left half written, and does not harm the one before it', async () => {
  const disk = await smallDisk('8k');
  const out = join(disk.point, 'page.pdf');
  await writeFile(join(disk.path, 'page.pdf'), 'Earlier');
  await disk.fill();
  const place = { ...disk.place, cwd: disk.point, through: [...disk.enter.slice(0, -1), `--wdns=${disk.point}`] };
  const tiller = await startServe([], place);
  onTestFinished(async () => void (await tiller.close()));
  expect((await tiller.tool('browser_capture', { path: 'new.png' })).text).toMatch(FULL);
  expect((await runTiller(['pdf', 'about:blank', '--out', out], place)).stderr).toMatch(FULL);
  expect((await readdir(disk.path)).sort()).toEqual(['filler', 'page.pdf']);
  expect(await readFile(join(disk.path, 'page.pdf'), 'utf8')).toBe('Earlier');
});

test.each(['serve --port 0', 'read about:blank'])('tiller %s names a read-only data folder', async (command) => {
  const disk = await smallDisk('1m');
  disk.lock();
  const { code, stderr } = await runTiller(command.split(' '), {
    ...disk.place,
    dataDir: disk.point,
    through: disk.enter,
  });
  expect(stderr).toMatch(/storage_failed: .*read-only file system.*set dataDir to another folder/);
  expect(code).toBe(1);
});
