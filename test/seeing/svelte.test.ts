import { build } from 'esbuild';
import { compile } from 'svelte/compiler';
import { expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();

const COMPONENT = `<script>let count = $state(0)</script>
  <p>Plain</p><div onclick={() => count++}>Add</div><div ondblclick={() => (count = 0)}>Clear</div><p>Count {count}</p>`;

test("Svelte's delegated handlers make controls of their own elements, and not of the app's root", async () => {
  const { code } = compile(COMPONENT, { name: 'App' }).js;
  const contents = `${code}; import { mount } from 'svelte'; mount(App, { target: document.querySelector('#app') });`;
  const bundle = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    write: false,
  });
  const script = agent.site.route('/app.js', (_request, response) => response.end(bundle.outputFiles[0].text));
  const snapshot = await agent.open(`<div id="app"></div><script src="${script}"></script>`);
  expect(pageText(snapshot)).toBe('Plain\nclickable "Add" [e]\nclickable "Clear" [e]\nCount 0');
  expect(await agent.act({ action: 'click', ref: refOf(snapshot, 'Add') })).toContain('Count 1');
});
