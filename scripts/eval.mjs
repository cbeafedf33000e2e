// Runs the tasks whose names contain one of the arguments, or all of them. docs/tasks.md gives the method.
import { parseArgs } from 'node:util';
import { setUp } from './setUp.mjs';
import { APPS } from './eval/apps.mjs';
import { installApps } from './eval/installApps.mjs';
import { printResult, printTotals } from './eval/report.mjs';

const { values, positionals } = parseArgs({ options: { verbose: { type: 'boolean' } }, allowPositionals: true });
const all = APPS.flatMap((app) => app.tasks.map((task) => ({ app, task, name: `${app.name}/${task.name}` })));

const unknown = positionals.find((part) => !all.some(({ name }) => name.includes(part)));
if (unknown !== undefined) {
  const names = all.map(({ name }) => name).join('\n');
  console.error(`No task's name contains ${JSON.stringify(unknown)}. The tasks are:\n${names}`);
  process.exit(1);
}
const asked = all.filter(({ name }) => positionals.length === 0 || positionals.some((part) => name.includes(part)));

await setUp();
await installApps();
// Imported late, because it needs the dependencies.
const { runTask } = await import('./eval/runTask.mjs');

const results = [];
for (const { app, task, name } of asked) {
  const result = { name, app: app.name, ...(await runTask(app, task)) };
  printResult(result, values.verbose);
  results.push(result);
}
printTotals(results);
if (results.some(({ failure }) => failure)) process.exitCode = 1;
