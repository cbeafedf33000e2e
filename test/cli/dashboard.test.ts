import { expect, onTestFinished, test } from 'vitest';
import { DASHBOARD_ACCESS_PATH } from '../../src/protocol/uiWire';
import { RecordFile } from '../../src/store/recordFile';
import { connectStdio } from '../support/mcpClient';
import { startTestRuntime } from '../support/runtime';
import { startSite } from '../support/site';
import { runTiller } from '../support/tillerProcess';

test('it gives the way into a tiller mcp that runs on its own, and lists the others after it', async () => {
  const token = 'a-token-of-enough-length';
  const other = await startTestRuntime({ token });
  onTestFinished(other.close);
  const place = { dataDir: other.dataDir, cwd: other.folder };
  const agent = await connectStdio(place);
  onTestFinished(agent.close);

  const [own, ...rest] = (await runTiller(['dashboard'], place)).stdout.trim().split('\n');
  const { origin, hash } = new URL(own);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  expect(agent.stderr()).toContain(`${origin}/dashboard`);
  expect((await fetch(origin + DASHBOARD_ACCESS_PATH, { headers })).ok).toBe(true);
  expect(rest).toEqual([`${other.origin}/dashboard  ${other.root}  (enter the token that it was started with)`]);

  const { stdout } = await runTiller(['dashboard', '--json'], { ...place, env: { TILLER_TOKEN: token } });
  expect(JSON.parse(stdout).dashboards).toEqual([
    { url: `${origin}/dashboard`, folders: [], hasToken: false },
    { url: other.dashboardUrl, folders: [other.root], hasToken: true },
  ]);
});

test("neither a runtime without a dashboard nor a stranger on a record's port is listed", async () => {
  const [runtime, stranger] = await Promise.all([startTestRuntime({ dashboard: false }), startSite()]);
  onTestFinished(runtime.close);
  onTestFinished(stranger.close);
  const { dataDir, agentToken } = runtime;
  const record = new RecordFile(dataDir, console.error);
  await record.write({ origin: stranger.origin, pid: process.pid, roots: [], agentToken, key: 'key' });
  onTestFinished(() => record.remove());

  const { code, stdout, stderr } = await runTiller(['dashboard'], { dataDir, cwd: runtime.root });
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^not_found: No Tiller with a dashboard is running.*tiller serve/);
});
