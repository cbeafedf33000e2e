import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchOptions } from '../support/viewer';

const MODULES = join(import.meta.dirname, '../../node_modules');

/** Runs test files of a folder under the real @playwright/test. Gives each file's outcomes: `passed`, or the error. */
export async function runPlaywright(folder: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const config = { workers: 1, reporter: 'json', timeout: 30_000, use: { launchOptions: await launchOptions() } };
  await writeFile(join(folder, 'playwright.config.js'), `module.exports = ${JSON.stringify(config)};`);
  const options = { cwd: folder, env: { ...process.env, NODE_PATH: MODULES, ...env } };
  const output = await new Promise<string>((resolve) => {
    const command = [join(MODULES, '@playwright/test/cli.js'), 'test', ...args];
    execFile(process.execPath, command, options, (_failure, stdout, stderr) => resolve(stdout || stderr));
  });
  const report = JSON.parse(output);
  if (report.errors.length > 0) throw new Error(report.errors[0].message);
  const outcomes: Record<string, string[]> = {};
  for (const { file, specs } of report.suites) {
    for (const { results } of specs.flatMap((spec: { tests: unknown[] }) => spec.tests)) {
      (outcomes[file] ??= []).push(results[0].error?.message ?? results[0].status);
    }
  }
  return outcomes;
}
