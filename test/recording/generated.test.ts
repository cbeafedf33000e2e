import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serveTodoMvc, TODOMVC } from '../editor/todoMvc';
import { refOf } from '../support/agent';
import { runPlaywright } from './playwrightRun';
import { SLOW, useSavingAgent } from './savingAgent';
import { click } from './tracing';

const { agent, trace, saveAs } = useSavingAgent();

test('a test from a TodoMVC run passes three times, and fails when the app is broken', SLOW, async () => {
  const app = await serveTodoMvc();
  onTestFinished(app.close);
  const field = refOf(await agent.call('browser_navigate', { url: app.url }), 'What needs to be done?');
  let list = '';
  for (const value of ['Buy rope', 'Paint the hull', 'Set sail']) {
    list += await agent.act({ action: 'fill', ref: field, value }, { action: 'press', ref: field, value: 'Enter' });
  }
  await expect(agent.act(click('No such thing'))).rejects.toThrow('not_found');
  await agent.act({ action: 'check', ref: refOf(list, 'Buy rope') });
  const hovered = await agent.act({ action: 'hover', text: 'Set sail' });
  await agent.act({ action: 'click', ref: /button "Set sail" \[(e\d+)/.exec(hovered)![1] });
  await agent.act(click('Active'));
  await trace('export', { path: 'todo.tiller.json' });
  const code = await saveAs('todo');

  expect(code).toContain("await page.getByPlaceholder('What needs to be done?').fill('Buy rope');");
  expect(code).toContain(
    "await page.getByRole('listitem').filter({ hasText: 'Buy rope' }).getByRole('checkbox').check();",
  );
  expect(code).toContain(
    "await page.getByRole('listitem').filter({ hasText: 'Set sail' }).getByRole('button').click();",
  );
  expect(code).not.toContain('No such thing');
  const { root } = agent.runtime;
  expect(await runPlaywright(root, ['todo', '--repeat-each=3'])).toEqual({
    'todo.spec.ts': ['passed', 'passed', 'passed'],
  });

  const source = await readFile(join(TODOMVC, 'js/app.jsx'), 'utf8');
  const broken = source.replace('todo.completed ? accum : accum + 1', 'accum + 1');
  expect(broken).not.toBe(source);
  app.route('/js/app.jsx', (_request, response) => response.end(broken));
  const [outcome, replayed] = await Promise.all([
    runPlaywright(root, ['todo']),
    trace('replay', { path: 'todo.tiller.json' }),
  ]);
  expect(outcome['todo.spec.ts']).toEqual([expect.stringContaining('2 items left')]);
  expect(replayed).toMatch(/^Step 9 is the first that differs[^]*text "2 items left" does not show/);
});
