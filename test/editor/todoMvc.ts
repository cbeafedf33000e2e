import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { expect } from 'vitest';
import { refOf } from '../support/agent';
import { startSite } from '../support/site';
import type { Driver } from './driver';

export const TODOMVC = join(import.meta.dirname, '../../node_modules/todomvc/examples/react');
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.jsx': 'text/plain',
  '.png': 'image/png',
};

/** Serves the React build from the todomvc package, unchanged. */
export async function serveTodoMvc() {
  const site = await startSite();
  for (const file of await readdir(TODOMVC, { recursive: true })) {
    const type = TYPES[extname(file)];
    if (!type) continue;
    const body = await readFile(join(TODOMVC, file));
    site.route(`/${file.replaceAll('\\', '/')}`, (_request, response) => {
      response.writeHead(200, { 'content-type': type }).end(body);
    });
  }
  return { ...site, url: `${site.origin}/index.html` };
}

/** Adds three todos to the open page and completes two, by what the replies say alone. */
export async function addAndCompleteTodos({ tool }: Driver) {
  const field = refOf(await tool('browser_snapshot'), 'What needs to be done?');
  const steps = ['Buy rope', 'Paint the hull', 'Set sail'].flatMap((value) => [
    { action: 'fill', ref: field, value },
    { action: 'press', ref: field, value: 'Enter' },
  ]);
  const added = await tool('browser_act', { steps });
  expect(added).toContain('3 items left');

  const checks = ['Buy rope', 'Paint the hull'].map((name) => ({ action: 'check', ref: refOf(added, name) }));
  expect(await tool('browser_act', { steps: checks })).toContain('1 item left');
}
