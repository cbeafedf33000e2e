import { expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { useInspector } from './inspector';

const { agent, reply, lines, openFiles } = useInspector();
const withoutPlaces = (found: string[]) => found.map((line) => line.replace(/.* \| /, '').trim());

test('the winning rules are listed at their lines, with only what wins', async () => {
  await openFiles({
    'list.html': `<!doctype html><link rel="stylesheet" href="list.css">
<style>
  main { color: var(--ink); padding: 3px }
</style>
<main><p class="note" style="top: 1px">Fresh today</p></main>`,
    'list.css': `:root { --ink: var(--navy); --navy: #003; --unused: red }
p { margin: 0; width: 10px; colour: red }
.note {
  margin-inline-start: 4px;
  width: 20px;
  /* height: 3px; */
}
.note::before { content: "*" }
.note::after { color: red }
@media print { .note { width: 30px } }`,
  });
  expect(await lines({ kind: 'styles', text: 'Fresh today' })).toEqual([
    '<p.note> "Fresh today" [e]',
    'style attribute { top: 1px }',
    'list.css:3 | .note { margin-inline-start: 4px; width: 20px }',
    'list.css:2 | p { margin: 0 (but not margin-left) }',
    'inherited from <main>:',
    '  list.html:3 | main { color: var(--ink) }',
    'inherited from <html>:',
    '  list.css:1 | :root { --ink: var(--navy); --navy: #003 }',
    '::before:',
    '  list.css:8 | .note::before { content: "*" }',
  ]);
  expect((await lines({ kind: 'styles', text: 'Fresh today', find: 'width' })).slice(1)).toEqual([
    'width: 20px',
    '  list.css:5 | .note { width: 20px }',
    '  beats list.css:2 | p { width: 10px }',
  ]);
  expect((await lines({ kind: 'styles', text: 'Fresh today', find: 'color' })).slice(1)).toEqual([
    'color: rgb(0, 0, 51) (inherited from <main>)',
    '  list.html:3 | main { color: var(--ink) }',
    '  uses list.css:1 | :root { --ink: var(--navy); --navy: #003 }',
  ]);
  expect((await lines({ kind: 'styles', text: 'Fresh today', find: 'z-index' }))[1]).toBe(
    'z-index: auto (set by no rule)',
  );
});

// In each case 1px has to win, which the browser's own computed value confirms.
test.each([
  ['specificity over order', '#a { margin-left: 1px } p { margin-left: 2px }', ''],
  ['!important over specificity', 'p { margin-left: 1px !important } #a { margin-left: 2px }', ''],
  ['the attribute over rules', '#a { margin-left: 2px }', 'margin-left: 1px'],
  ['!important over the attribute', 'p { margin-left: 1px !important }', 'margin-left: 2px'],
  ['an important attribute over all', '@layer a { p { margin-left: 2px !important } }', 'margin-left: 1px !important'],
  ['no layer over a layer', 'p { margin-left: 1px } @layer a { #a { margin-left: 2px } }', ''],
  ['the later layer', '@layer a, b; @layer b { p { margin-left: 1px } } @layer a { #a { margin-left: 2px } }', ''],
  [
    'the earlier layer if important',
    '@layer a, b; @layer b { #a { margin-left: 2px !important } } @layer a { p { margin-left: 1px !important } } #a { margin-left: 3px !important }',
    '',
  ],
  [
    'the earlier nameless layer',
    '@layer { p { margin-left: 1px !important } } @layer { p { margin-left: 2px !important } }',
    '',
  ],
  [
    'a nested layer if important',
    '@layer a { p { margin-left: 2px !important } @layer b { p { margin-left: 1px !important } } }',
    '',
  ],
  ['what revert-layer leaves', '@layer a { p { margin-left: 1px } } @layer b { p { margin-left: revert-layer } }', ''],
  ['a later shorthand', 'p { margin-left: 2px; margin: 1px }', ''],
  ['a later longhand', 'p { margin: 2px; margin-left: 1px }', ''],
  ['a logical property', 'p { margin-left: 2px; direction: rtl; margin-inline-end: 1px }', ''],
  ['a valid value', 'p { margin-left: 1px; margin-left: 2furlongs }', ''],
  [
    'a query that holds',
    '@media (min-width: 10px) { p { margin-left: 1px } } @media print { p { margin-left: 2px } }',
    '',
  ],
  ['a nested rule', 'p { margin-left: 2px } body { & > p { margin-left: 1px } }', ''],
  ['declarations after a nested rule', 'p { margin-left: 2px; @media screen { margin-left: 1px } }', ''],
  ['what inherit takes', 'body { margin-left: 1px } p { margin-left: inherit }', ''],
])('the cascade picks %s', async (_name, css, inline) => {
  await agent.open(`<style>${css}</style><p id="a" style="${inline}">Tea</p>`);
  const [, value, winner] = await lines({ kind: 'styles', text: 'Tea', find: 'margin-left' });
  expect(value).toMatch(/^margin-left: 1px/);
  expect(winner).toMatch(/\{ margin[\w-]*: 1px/);
});

test("a shadow tree's rules lose to the page's, unless they are important", async () => {
  await agent.open(`<style>x-card { top: 1px; left: 2px !important } x-card::part(go) { color: red }</style>
    <x-card role="button" aria-label="Card"><template shadowrootmode="closed">
      <style>:host { top: 2px; left: 1px !important }</style>Card
    </template></x-card>
    <x-card><template shadowrootmode="closed">
      <style>#go { color: blue; order: 1 }</style><button id="go" part="go">Go</button>
    </template></x-card>`);
  expect(withoutPlaces(await lines({ kind: 'styles', text: 'Card' })).slice(1)).toEqual([
    'x-card { top: 1px }',
    ':host { left: 1px !important }',
  ]);
  expect(withoutPlaces(await lines({ kind: 'styles', text: 'Go' })).slice(1)).toEqual([
    'x-card::part(go) { color: red }',
    '#go { order: 1 }',
  ]);
});

test("rules that a script made, animations and another site's frame are told", async () => {
  const frame = agent.site.crossSite(agent.site.page('<style>button { order: 7 }</style><button>Inside</button>'));
  const snapshot =
    await agent.open(`<style>@keyframes pulse { to { opacity: 0.9 } } b { animation: pulse 9s infinite }</style>
    <style id="made"></style><b>Made</b><iframe src="${frame}"></iframe>
    <script>made.sheet.insertRule('b { padding: 2px }')</script>`);
  const made = (await lines({ kind: 'styles', text: 'Made' })).join('\n');
  expect(made).toContain('b { padding: 2px }');
  expect(made).toContain('animated by @keyframes pulse, over all but !important: opacity');
  expect(withoutPlaces(await lines({ kind: 'styles', ref: refOf(snapshot, 'Inside') }))[1]).toBe('button { order: 7 }');
});

test('calls side by side all answer, and leave the style domain off', async () => {
  await agent.open('<style>p { order: 3 }</style><p>Tea</p>');
  const replies = await Promise.all([1, 2, 3].map(() => reply({ kind: 'styles', text: 'Tea' })));
  for (const each of replies) expect(each).toContain('p { order: 3 }');
  const { cdp } = agent.runtime.sessions.all[0]!.tabs[0]!;
  await expect(cdp.send('CSS.getMatchedStylesForNode', { nodeId: 1 })).rejects.toThrow('not enabled');
});

test.each([
  [{ kind: 'styles' }, 'kind styles needs an element'],
  [{ kind: 'source', ref: 'e1', text: 'Tea' }, 'Give either a ref or a text'],
  [{ kind: 'source', ref: 'e99999' }, 'is not on the page now'],
  [{ kind: 'source', text: 'Coffee' }, 'Nothing visible on the page reads "Coffee"'],
  [{ kind: 'styles', text: 'Tea', find: 'colour' }, '"colour" is no CSS property'],
  [{ kind: 'layout', find: 'width' }, 'find does not go with kind layout'],
  [{ kind: 'console', ref: 'e1' }, 'ref does not go with kind console'],
])('%j is refused', async (input, message) => {
  await agent.open('<p>Tea</p>');
  await expect(reply(input)).rejects.toThrow(message);
});
