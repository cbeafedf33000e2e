import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { vi } from 'vitest';
import { findBrowser } from '../../src/sources/findBrowser';
import { freePorts } from '../support/freePorts';
import { copySeleniumJar, SMALL_JVM } from '../support/seleniumJar';
import { folderForUnprivileged, UNPRIVILEGED } from '../support/unprivileged';

/** A real Selenium hub with two nodes of one place each, all on loopback. */
export async function startGrid(sessionTimeoutSeconds: number) {
  const folder = await folderForUnprivileged('home');
  const jar = await copySeleniumJar(folder);
  const [home, browser] = ['home', 'chrome'].map((name) => join(folder, name));
  const offline = `'--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *localhost' --disable-dev-shm-usage`;
  await writeFile(
    browser,
    `#!/bin/sh\nexec '${await findBrowser(process.env.TILLER_EXECUTABLE_PATH)}' ${offline} "$@"`,
    { mode: 0o755 },
  );

  const [hubPort, publish, subscribe, ...nodePorts] = (await freePorts(5)).map(String);
  const url = `http://127.0.0.1:${hubPort}`;
  const bus = ['--publish-events', `tcp://127.0.0.1:${publish}`, '--subscribe-events', `tcp://127.0.0.1:${subscribe}`];
  const start = (role: string, port: string, ...more: string[]) =>
    spawn(
      'java',
      [
        ...SMALL_JVM,
        `-Djava.io.tmpdir=${home}`,
        '-jar',
        jar,
        role,
        '--host',
        '127.0.0.1',
        '--port',
        port,
        '--tracing',
        'false',
        ...bus,
        ...more,
      ],
      {
        ...UNPRIVILEGED,
        env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, SE_OFFLINE: 'true' },
        cwd: home,
        // In a group of its own, a node can be ended with its browsers, as a machine's would be.
        detached: true,
        stdio: 'ignore',
      },
    );
  const stereotype = JSON.stringify({ browserName: 'chrome', 'goog:chromeOptions': { binary: browser } });
  const driver = [
    'display-name=Chromium',
    'max-sessions=1',
    `stereotype=${stereotype}`,
    'webdriver-executable=/usr/bin/chromedriver',
  ];
  const asNode = [
    '--selenium-manager',
    'false',
    '--detect-drivers',
    'false',
    '--grid-url',
    url,
    '--register-cycle',
    '1',
  ];
  const hub = start('hub', hubPort, '--session-request-timeout', '60');
  const nodes = nodePorts.map((port) => ({
    port,
    child: start(
      'node',
      port,
      ...asNode,
      '--session-timeout',
      String(sessionTimeoutSeconds),
      '--driver-configuration',
      ...driver,
    ),
  }));

  const status = async () =>
    (await (await fetch(`${url}/status`)).json()).value.nodes as { uri: string; slots: { session: object | null }[] }[];
  const kill = async (child: typeof hub) => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    process.kill(-child.pid!, 'SIGKILL');
    await once(child, 'exit');
  };
  const close = async () => {
    await Promise.all([hub, ...nodes.map(({ child }) => child)].map(kill));
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  await vi
    .waitUntil(async () => (await status().catch(() => [])).length === 2, { timeout: 100_000, interval: 300 })
    .catch(async (error) => {
      await close();
      throw error;
    });
  return {
    url,
    close,
    /** The ports of the nodes that have a session. */
    busyNodes: async () =>
      (await status()).filter(({ slots }) => slots.some(({ session }) => session)).map(({ uri }) => new URL(uri).port),
    killNode: (port: string) => kill(nodes.find((node) => node.port === port)!.child),
  };
}
