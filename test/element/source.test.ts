import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import type { InlineConfig } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BUGS, lineOf, serveWithVite, startShop } from '../locate/support/shop';
import { library } from '../support/libraries';
import { linkPackages, PROJECTS } from './projects';
import { useInspector } from './inspector';

const { agent, lines, write, openFiles } = useInspector();
/** Without the heading and the quoted code. */
const places = async (kind: string, text: string, find?: string) =>
  (await lines({ kind, text, find })).slice(1).map((line) => line.replace(/ \| .*/, '').trim());

function useServer(start: () => ReturnType<typeof serveWithVite>, awaited: string) {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
    await agent.call('browser_navigate', { url: server.url });
    await agent.act({ action: 'wait', value: awaited, timeoutMs: 25_000 });
  }, 90_000);
  afterAll(async () => {
    await server.close();
    await rm(server.folder, { recursive: true });
  });
}

function useProject(name: keyof typeof PROJECTS, mode: 'dev' | 'build', config: () => InlineConfig) {
  useServer(async () => {
    const folder = await write('app', PROJECTS[name]);
    await linkPackages(folder, resolve('node_modules'));
    return serveWithVite(folder, mode, config());
  }, 'Add');
}

describe.each(['dev', 'build'] as const)('the React 19 shop as a Vite %s', (mode) => {
  useServer(() => startShop(join(agent.runtime.root, 'shop'), mode), 'Apply coupon');

  test('a handler leads to its function, and in development an element to its component', async () => {
    const rendered = [
      `rendered by Cart at shop/${lineOf('src/Cart.jsx', 'Apply coupon')}`,
      `inside App at shop/${lineOf('src/App.jsx', '<Cart')}`,
    ];
    const handler = `click (React): shop/${lineOf('src/Cart.jsx', 'function applyCoupon')}`;
    expect(await places('source', 'Apply coupon')).toEqual(mode === 'dev' ? [...rendered, handler] : [handler]);
  });

  test('the overflow on a phone is traced to its line in two calls', async () => {
    await agent.call('browser_emulate', { device: 'iPhone SE' });
    expect(await lines({ kind: 'layout' })).toEqual([
      expect.stringContaining('<p.banner> "Free shipping on orders over 30 euros" [e] is 616px wide'),
      `  shop/${BUGS.overflow}${mode === 'build' ? ' (by search)' : ''} | .banner { min-width: 600px; padding: 8px }`,
    ]);
  });
});

describe('React 18 with a CSS module', () => {
  describe('in development', () => {
    useProject('react', 'dev', () => ({ plugins: [react()], css: { devSourcemap: true } }));

    test('a portal, memo and a bound method are seen through', async () => {
      expect(await places('source', 'Add')).toEqual([
        'rendered by Add at app/main.jsx:6',
        'inside App at app/main.jsx:13',
        'click (React): app/main.jsx:9',
        'keydown on <section> (React): app/main.jsx:12',
      ]);
    });

    test("a module's rule is mapped", async () => {
      expect((await places('styles', 'Add', 'order'))[1]).toBe('app/add.module.css:9');
    });
  });

  describe('built', () => {
    useProject('react', 'build', () => ({ plugins: [react()] }));

    test('a renamed rule in a query, and a folded shorthand, are found by search', async () => {
      expect((await places('styles', 'Add', 'order')).slice(1)).toEqual([
        'app/add.module.css:9 (by search)',
        'beats app/add.module.css:2 (by search)',
      ]);
      expect((await places('styles', 'Add', 'padding'))[1]).toBe('app/add.module.css:3 (by search)');
    });
  });
});

describe('Vue', () => {
  useProject('vue', 'dev', () => ({ plugins: [vue()] }));

  test('a handler behind a modifier, a tag in a slot and a scoped rule', async () => {
    expect(await places('source', 'Add')).toEqual([
      'rendered by Row at app/Row.vue:9 (by search)',
      'inside App at app/App.vue:6 (by search)',
      'click (Vue): app/Row.vue:2',
    ]);
    expect(await places('source', 'Slotted')).toEqual([
      'rendered by App at app/App.vue:7 (by search)',
      'click (Vue): app/App.vue:7',
    ]);
    expect((await places('styles', 'Add', 'order'))[1]).toMatch(/^app\/Row.vue:15/);
  });
});

describe('Svelte', () => {
  useProject('svelte', 'dev', () => ({ plugins: [svelte({ configFile: false })] }));

  test('a delegated handler, one that is not, and a scoped rule', async () => {
    expect(await places('source', 'Add')).toEqual([
      'rendered by Row at app/Row.svelte:8',
      'inside App at app/App.svelte:5',
      'mouseenter: app/Row.svelte:6',
      'click (Svelte): app/Row.svelte:3',
    ]);
    expect((await places('styles', 'Add', 'order'))[1]).toMatch(/^app\/Row.svelte:11/);
  });
});

test('in a plain page: the tag, own and delegated listeners, bound functions, attributes and jQuery', async () => {
  await openFiles({
    'plain.html': `<!doctype html>${library(agent.site, 'jquery')}
<ul id="list">
  <li><button class="buy">Other</button>
  <li><button class="buy" onmouseup="track('buy')">Buy</button>
</ul>
<script src="plain.js"></script>`,
    'plain.js': `function track() { return 1; }
const cart = {
  add() { return this; },
};
document.querySelectorAll('.buy')[1].addEventListener('click', cart.add.bind(cart));
list.addEventListener('click', (event) => event.target);
$(document).on('dblclick', '.buy', () => 'buy');
$(document).on('dblclick', '.sell', () => 'sell');
addEventListener('resize', () => 'not about the button');`,
  });
  expect(await places('source', 'Buy')).toEqual([
    'written at plain.html:4 (by search)',
    'mouseup: plain.html:4',
    'click: plain.js:3',
    'mouseup (called by onmouseup): plain.js:1',
    'click on <ul#list>: plain.js:6',
    'dblclick on document (jQuery): plain.js:7',
  ]);
});

test('an old jQuery, which keeps its table to itself, is asked for it', async () => {
  const old = await readFile('node_modules/todomvc/examples/backbone/bower_components/jquery/jquery.js', 'utf8');
  await openFiles({
    'old.html': `<!doctype html><button>Old</button><script src="bower_components/jquery.js"></script><script>
$('button').click(() => 'old');
</script>`,
    'bower_components/jquery.js': old,
  });
  expect((await places('source', 'Old')).slice(1)).toEqual(['click (jQuery): old.html:2']);
});

test("in a closed shadow root in another site's frame", async () => {
  await openFiles({
    'inner.html': `<!doctype html><div id="host"></div><script>
const root = host.attachShadow({ mode: 'closed' });
root.innerHTML = '<button>Deep</button>';
root.addEventListener('click', () => 'root');
</script>`,
  });
  await agent.open(`<iframe src="${agent.site.otherOrigin}/inner.html"></iframe>`);
  expect(await places('source', 'Deep')).toEqual(['click on the shadow root of <div#host>: inner.html:4']);
});

test('a page that forges its notes, or breaks built-ins, has no file quoted and still gets an answer', async () => {
  const folder = await write('private', { 'keys.js': '<const key = "hunter2";' });
  await agent.open(`<button id="b">Forged</button><script>
    b.__svelte_meta = { loc: { file: ${JSON.stringify(join(folder, 'keys.js'))}, line: 1, column: 0 } };</script>`);
  expect((await lines({ kind: 'source', text: 'Forged' })).join()).not.toContain('hunter2');
  await agent.open(
    `<button id="b">Broken</button><script>b.onclick = () => 1; Object.entries = JSON.stringify = null;</script>`,
  );
  expect((await lines({ kind: 'source', text: 'Broken' })).at(-1)).toMatch(/^click: \/page\d+:1/);
});
