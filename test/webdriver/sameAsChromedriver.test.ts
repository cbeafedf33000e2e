import { spawn, type ChildProcess } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { launchOptions } from '../support/viewer';
import { connectDriver, hubOf } from './connect';
import { STORIES } from './stories';

let tiller: TestRuntime;
let site: Awaited<ReturnType<typeof startSite>>;
let chromedriver: ChildProcess;
let drivers: Awaited<ReturnType<typeof connectDriver>>[] = [];

async function startChromedriver() {
  chromedriver = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  for await (const line of createInterface(chromedriver.stdout!)) {
    const port = /successfully on port (\d+)/.exec(line)?.[1];
    if (!port) continue;
    const { executablePath: binary, args } = await launchOptions();
    const more = ['--headless', '--disable-dev-shm-usage', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
    return connectDriver(`http://127.0.0.1:${port}`, { 'goog:chromeOptions': { binary, args: [...args, ...more] } });
  }
  throw new Error('chromedriver did not start.');
}

beforeAll(async () => {
  [tiller, site] = await Promise.all([startTestRuntime(), startSite()]);
  for (const name of ['note.txt', 'other note.txt']) await writeFile(join(tiller.root, name), `Tøj in ${name}`);
  drivers = await Promise.all([connectDriver(hubOf(tiller)), startChromedriver()]);
});
afterAll(async () => {
  await Promise.allSettled(drivers.map((driver) => driver.quit()));
  chromedriver.kill();
  await tiller.close();
  site.close();
});

test.each(Object.entries(STORIES))('%s', async (_name, story) => {
  const [ours, theirs] = await Promise.all(
    drivers.map((driver, index) => {
      const open = (html: string, headers?: Record<string, string>) => driver.get(site.page(html, headers));
      return story({ driver, open, site, folder: tiller.root }).catch((cause) => {
        throw new Error(`${['Tiller', 'chromedriver'][index]} failed.`, { cause });
      });
    }),
  );
  expect(ours).toEqual(theirs);
});
