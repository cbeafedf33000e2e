import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';

/** With no folder of services, the bus can start nothing by itself. */
const busConfig = (address: string) => `<busconfig>
  <type>session</type>
  <listen>${address}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** GNOME Keyring, unlocked, on a D-Bus session of its own. A process reaches it with `env`. */
export async function startKeyring() {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-keyring-'));
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, 'bus')}` };
  const ownEnv = { ...env, PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  const children: { child: ChildProcess; ended: Promise<unknown> }[] = [];
  const start = async (program: string, ...args: string[]) => {
    const child = spawn(program, args, { env: ownEnv, stdio: ['pipe', 'pipe', 'ignore'] });
    await once(child, 'spawn');
    children.unshift({ child, ended: once(child, 'exit') });
    return child;
  };
  const send = async (...args: string[]) =>
    (await promisify(execFile)('dbus-send', ['--session', '--print-reply', ...args], { env: ownEnv })).stdout;
  const ask = (method: string, argument: string) =>
    send(
      '--dest=org.freedesktop.secrets',
      '/org/freedesktop/secrets',
      `org.freedesktop.Secret.Service.${method}`,
      argument,
    );

  await writeFile(join(folder, 'bus.conf'), busConfig(env.DBUS_SESSION_BUS_ADDRESS));
  const bus = await start('dbus-daemon', `--config-file=${join(folder, 'bus.conf')}`, '--nofork', '--print-address');
  await once(bus.stdout, 'data');
  const keyring = await start('gnome-keyring-daemon', '--foreground', '--components=secrets', '--unlock');
  keyring.stdin.end('only for tests');
  await vi.waitUntil(async () => (await ask('ReadAlias', 'string:default').catch(() => '')).includes('login'), 60_000);

  return {
    env,
    folder,
    lock: () => ask('Lock', 'array:objpath:/org/freedesktop/secrets/collection/login'),
    async close() {
      for (const { child, ended } of children) {
        child.kill();
        await ended;
      }
      await rm(folder, { recursive: true, force: true });
    },
  };
}
