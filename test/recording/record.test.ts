import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { steadyPart } from '../../src/protocol/volatileText';
import { personAt } from '../control/person';
import { refOf } from '../support/agent';
import { click, useTracingAgent } from './tracing';

const { agent, trace, steps } = useTracingAgent();

async function everythingTold(name: string): Promise<string> {
  await trace('export', { path: name });
  return [await trace('list'), await trace('test'), await readFile(join(agent.runtime.root, name), 'utf8')].join('\n');
}

test('the list has each step with its outcome, and the record outlasts its session', async () => {
  await expect(trace('list')).rejects.toThrow('not_found: You have no session yet');
  const url = agent.site.page(
    `<button onclick="fetch('/missing?key=1'); null.x">Go</button><button disabled>Off</button>`,
  );
  await agent.call('browser_navigate', { url });
  await agent.act(click('Go'));
  await expect(agent.act(click('Off'))).rejects.toThrow('disabled');
  await agent.call('browser_evaluate', { expression: '1' });
  await agent.call('browser_emulate', { viewport: '400x600' });
  await agent.call('browser_session', { action: 'close' });
  expect(await steps()).toEqual([
    `navigate ${url}: ok`,
    `click button "Go": ok, threw "TypeError: Cannot read properties of null (reading 'x')", GET /missing: 404`,
    'click button "Off": disabled',
    'emulate viewport=400x600: ok',
  ]);
  expect(await trace('list')).toMatch(/emulate viewport=400x600: ok, [1-9]/);
  expect(await trace('list')).toContain('What browser_evaluate did is not in it.');
  expect(await trace('test')).toContain('1 refused step is left out.');
});

test('recording a click or a form makes no call to the page of its own', async () => {
  const page = await agent.open('<input aria-label="Name"><button onclick="this.after(9)">Send</button>');
  const { cdp } = agent.runtime.sessions.all[0].tabs[0];
  const methods: unknown[] = [];
  const send = cdp.send.bind(cdp) as (method: string, params?: { arguments?: { value?: unknown }[] }) => unknown;
  Object.assign(cdp, {
    send(...call: Parameters<typeof send>) {
      methods.push(call[1]?.arguments?.[1]?.value);
      return send(...call);
    },
  });
  await agent.act(
    { action: 'fill', ref: refOf(page, 'Name'), value: 'Ada' },
    { action: 'click', ref: refOf(page, 'Send') },
  );
  expect(methods).toContain('aimAndGuard');
  expect(methods.filter((method) => /^(describe|check|resolve|holds)/.test(String(method)))).toEqual([]);
  expect((await steps()).slice(1)).toEqual(['fill textbox "Name" "Ada": ok', 'click button "Send": ok']);
});

test('a full record says what it dropped, and starts from the page that it was on', async () => {
  const url = agent.site.page('<p>Here</p>');
  await agent.call('browser_navigate', { url });
  const waits = Array.from({ length: 200 }, () => ({ action: 'assert', expect: 'url', value: 'page' }));
  for (let batch = 0; batch < 5; batch++) await agent.act(...waits);
  await agent.act({ action: 'assert', value: 'Here' });
  const listed = await trace('list');
  expect(listed).toContain('The record had no room for its first 2 steps.');
  expect(listed).toMatch(/Steps \d+ to 1002 of 1002\./);
  expect(listed.length).toBeLessThanOrEqual(agent.runtime.options.maxChars);
  await expect(trace('test')).rejects.toThrow('too_large');
  expect(await trace('test', { from: 1002 })).toMatch(
    /goto\('\/page\d+'\);\n *await expect\(page.getByText\('Here'\)\)/,
  );
});

test('secrets are placeholders in values, addresses, locators, exceptions and what the page repeats', async () => {
  const url = agent.site
    .page(`<label>Password <input type="password" id="pw"></label><input aria-label="API key" id="key">
    <button onclick="log.innerHTML = '<p>Yours is ' + pw.value + '</p><button>Forget ' + pw.value + '</button><p>Welcome</p>';
      history.pushState(0, '', '/in/' + encodeURIComponent(pw.value) + '?p=' + encodeURIComponent(pw.value));
      fetch('/check/' + key.value); throw new Error('Bad ' + pw.value)">Log in</button><div id="log"></div>`);
  await agent.call('browser_navigate', {
    url: `${url.replace('//', '//ann:walrus99@')}?lang=en&token=opensesame#access_token=quokka`,
  });
  await agent.call('browser_navigate', { url });
  await agent.call('browser_emulate', { headers: ['X-Key: narwhal'], credentials: 'ann:pelican' });
  await expect(agent.act({ action: 'fill', text: 'Nowhere', value: 'ocelot' })).rejects.toThrow('not_found');
  await agent.act(
    { action: 'fill', text: 'Password', value: 'zebra 20311 giraffe&' },
    { action: 'fill', text: 'API key', value: 'lemur' },
  );
  await agent.act(
    { action: 'press', text: 'Password', value: 'ß' },
    { action: 'press', value: 'Backspace' },
    click('Log in'),
  );
  await agent.act(click('Forget'));
  const told = await everythingTold('secrets.json');
  expect(told).not.toMatch(/walrus|opensesame|quokka|narwhal|pelican|ocelot|zebra|giraffe|lemur|ß/);
  expect(told).toContain('?lang=en&token=<TOKEN>#access_token=<ACCESS_TOKEN>');
  expect(told).toContain("fill(secret('API_KEY'))");
  expect(told).toMatch(/name: `Forget \$\{secret\('PASSWORD_?\d?'\)\}`/);
  expect(await trace('replay')).toMatch(/^All \d+ steps went as recorded/);
});

test("a person's steps are recorded, and what they type is theirs", async () => {
  const at = (top: number, more = '') =>
    `style="position:absolute;left:0;top:${top}px;width:200px;height:30px;margin:0;${more}"`;
  await agent.open(`<style>li button { display: none } li:hover button { display: inline }</style>
    <input placeholder="New item" ${at(0)} onkeydown="event.key === 'Enter' && add(this)">
    <label ${at(40)}><input type="checkbox"> Urgent</label><select aria-label="Shop" ${at(80)}><option>Near<option>Far</select>
    <ul id="list" ${at(120, 'padding:0')}></ul><p id="count" ${at(200)}></p><script>
    function add(field) {
      list.innerHTML += '<li><button onclick="parentNode.remove(); count.textContent = \\'None left\\'">Drop</button> <span>' + field.value + '</span></li>';
      field.value = '';
      count.textContent = 'One to buy';
    }</script>`);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(50, 15);
  await person.type('wombaz\bt food\n');
  await expect(trace('list')).rejects.toThrow('held_by_person');
  await person.click(60, 48);
  await person.click(50, 95);
  await person.run('panel_pick', { value: '1' });
  await person.run('panel_input', {
    events: [{ kind: 'mouse', phase: 'move', x: 15, y: 130, button: 'none', buttons: 0, clickCount: 0, modifiers: 0 }],
  });
  await person.click(15, 130);
  await person.handBack();

  expect((await steps()).slice(1)).toEqual([
    '(person) click field "New item": ok',
    '(person) fill field "New item" "<NEW_ITEM>": ok',
    '(person) press field "New item" Enter: ok',
    '(person) check checkbox "Urgent": ok',
    '(person) select combobox "Shop" "Far": ok',
    '(person) hover listitem "<NEW_ITEM>": ok',
    '(person) click button "Drop" in listitem "<NEW_ITEM>": ok',
  ]);
  const told = await everythingTold('person.json');
  expect(told).not.toMatch(/womba|food/);
  expect(told).toContain("await expect(page.getByText('None left')).toBeVisible();");
  await expect(trace('replay')).rejects.toThrow('The run needs values for NEW_ITEM.');
  expect(await trace('replay', { secrets: ['NEW_ITEM=rope'] })).toBe('All 8 steps went as recorded.');
});

test("a person's text is no part of a locator, whether it is short or stands in an attribute", async () => {
  await agent.open(`<input aria-label="Name" style="position:absolute;left:0;top:0" onkeydown="event.key === 'Enter' && add(this)">
    <div id="list" style="position:absolute;left:0;top:40px"></div><script>
    function add(field) {
      list.innerHTML += '<div title="' + field.value + '" style="width:30px;height:30px" onclick="this.remove()"></div><p>Hello ' + field.value;
      field.value = '';
    }</script>`);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(20, 10);
  await person.type('wombat food\nZoë\n');
  await person.click(15, 55);
  await person.handBack();
  await agent.act(click('Hello Zoë'));
  const told = await everythingTold('echoes.json');
  expect(told).not.toMatch(/womba|food|Zoë/);
  expect(told).toContain('locator(`div[title="${secret(\'NAME\')}"]`).click()');
  expect(told).toContain("getByText(`Hello ${secret('NAME_2')}`).click()");
});

test("a person's click in a scaled and padded frame is recorded on what it hit", async () => {
  const buttons = ['Near', 'Far'].map((name) => `<button style="width:100px;height:100px">${name}</button>`);
  await agent.open(`<body style="margin:0"><iframe title="Preview" srcdoc='<body style="margin:0">${buttons.join('')}'
    style="border:0;padding:20px;scale:0.5;transform-origin:0 0"></iframe>`);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(85, 35);
  await person.handBack();
  expect((await steps()).at(-1)).toContain('click button "Far"');
});

test('new rows are checked by their own texts, and not by the buttons that they all have', async () => {
  const rows = ['Tern', 'Skua', 'Auk'].map((name) => `<li>${name} <button>Renew</button> <button>Details</button>`);
  await agent.open(`<button onclick="list.hidden = false">Show</button><ul id="list" hidden>${rows.join('')}</ul>`);
  await agent.act(click('Show'));
  const code = await trace('test');
  for (const name of ['Tern', 'Skua', 'Auk']) expect(code).toContain(`expect(page.getByText('${name}')).toBeVisible()`);
  expect(code).not.toMatch(/Renew|Details/);
});

test('a password that was typed with its Enter is given again without it', async () => {
  await agent.open(
    `<form onsubmit="this.after('Welcome'); return false"><input type="password" aria-label="Password"></form>`,
  );
  await agent.act({ action: 'type', text: 'Password', value: 'zebra crossing\n' });
  expect(await trace('replay', { secrets: ['PASSWORD=another'] })).toBe('All 2 steps went as recorded.');
});

test.each([
  ['3 items left', '3 items left'],
  ['Total: $1,249.50', 'Total: $1,249.50'],
  ['Saved at 14:03:59', 'Saved at'],
  ['Due Tuesday, March 4, 2031 at noon', 'at noon'],
  ['Order A7F3K9Q was placed', 'was placed'],
  ['Edited 5 minutes ago', 'Edited'],
  ['2031-03-14T09:00:00.000Z', ''],
])('of "%s", "%s" is steady', (text, part) => expect(steadyPart(text)).toBe(part));
