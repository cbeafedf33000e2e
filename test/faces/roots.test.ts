import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { resolveInRoots } from '../../src/store/roots';
import { runtimeSetUp } from '../support/runtime';

const { folder, root, remove } = await runtimeSetUp();
afterAll(remove);

const dataDir = join(root, 'kept/data');
const second = join(folder, 'second');
await Promise.all([dataDir, second, `${root}-twin`].map((path) => mkdir(path, { recursive: true })));
const files = [
  join(root, 'a.txt'),
  join(root, '..dots'),
  join(second, 'b.txt'),
  join(dataDir, 'c.txt'),
  `${root}-twin/d.txt`,
];
await Promise.all(files.map((file) => writeFile(file, '')));
await symlink(`${root}-twin`, join(root, 'out'));
await symlink(join(root, 'a.txt'), join(root, 'alias'));
await symlink(join(folder, 'absent'), join(root, 'dangling'));
await symlink(second, join(folder, 'second-link'));

const resolve = (path: string, purpose: 'read' | 'write') =>
  resolveInRoots(path, [root, join(folder, 'second-link')], { dataDir }, purpose);

test.each([
  ['a.txt', 'read', 'workspace/a.txt'],
  ['..dots', 'read', 'workspace/..dots'],
  ['alias', 'read', 'workspace/a.txt'],
  ['../second/b.txt', 'read', 'second/b.txt'],
  ['new/folder/shot.png', 'write', 'workspace/new/folder/shot.png'],
] as const)('%s may be used to %s', async (path, purpose, real) => {
  expect(await resolve(path, purpose)).toBe(join(folder, real));
});

test.each([
  ['../workspace-twin/d.txt', 'read', 'blocked_by_policy'],
  ['../absent', 'read', 'blocked_by_policy'],
  ['out/d.txt', 'read', 'blocked_by_policy'],
  ['out/new.txt', 'write', 'blocked_by_policy'],
  ['kept/data/c.txt', 'read', 'blocked_by_policy'],
  ['kept/data/new.txt', 'write', 'blocked_by_policy'],
  ['kept', 'read', 'blocked_by_policy'],
  ['dangling', 'write', 'invalid_input'],
  ['', 'read', 'invalid_input'],
  ['absent.txt', 'read', 'not_found'],
] as const)('%j may not be used to %s', async (path, purpose, code) => {
  await expect(resolve(path, purpose)).rejects.toMatchObject({ code });
});

test('with no root, no file may be used', async () => {
  await expect(resolveInRoots(files[0], [], { dataDir }, 'read')).rejects.toThrow('Open and trust a folder');
});
