import { describe, expect, test } from 'vitest';
import { refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';
import { REPORT, stateIn } from './pageState';

const agent = useAgent();
const reportedState = async () => stateIn(await agent.act({ action: 'click', text: 'Report' }));
const firstField = (snapshot: string) => /textbox.*?\[(e\d+)\]/.exec(snapshot)?.[1];

test.each([
  ['a phone link', '<a href="tel:+15550100">Go</a>', 'tel:+15550100'],
  ['a mail link to a new tab', '<a target=_blank href="mailto:a@example.com">Go</a>', 'mailto:a@example.com'],
  ['a script', `<button onclick="location = 'myapp://join'">Go</button>`, 'myapp://join'],
])('%s opens no other program, and the tab still takes input', async (_kind, markup, url) => {
  await agent.open(`${markup}${REPORT}<script>const state = () => 'alive'</script>`);
  expect(await agent.act({ action: 'click', text: 'Go' })).toContain(`for another program: "${url}"`);
  expect(await reportedState()).toBe('alive');
});

describe('fill', () => {
  test.each(['let a = 1;\nlet b = [2];', ''])('replaces the text of CodeMirror 5: %j', async (value) => {
    const script = `const editor = CodeMirror(box, { value: 'old one\\nold two', lineNumbers: true }); const state = () => editor.getValue()`;
    const snapshot = await agent.open(
      `${library(agent.site, 'codemirror')}<div id=box></div>${REPORT}<script>${script}</script>`,
    );
    expect(snapshot).toContain('old two');
    await agent.act({ action: 'fill', ref: firstField(snapshot), value });
    expect(await reportedState()).toBe(value);
  });

  test('writes through EditContext', async () => {
    const script = `const context = box.editContext = new EditContext();
      context.ontextupdate = () => box.textContent = context.text; const state = () => context.text`;
    const snapshot = await agent.open(`<div id=box style="height:40px"></div>${REPORT}<script>${script}</script>`);
    await agent.act({ action: 'fill', ref: firstField(snapshot), value: 'Hello' });
    expect(await reportedState()).toBe('Hello');
  });

  test('writes in a frame in design mode', async () => {
    const frame = `<iframe id=f srcdoc="Old<script>document.designMode = 'on'</script>"></iframe>`;
    const snapshot = await agent.open(
      `${frame}${REPORT}<script>const state = () => f.contentDocument.body.innerText</script>`,
    );
    await agent.act({ action: 'fill', ref: firstField(snapshot), value: 'New' });
    expect(await reportedState()).toBe('New');
  });

  test('leaves out a slash that the page adds by itself', async () => {
    const script = `f.onkeyup = () => { if (f.value.length === 2) f.value += '/' }; f.onkeydown = () => {}; const state = () => f.value`;
    await agent.open(`<input id=f aria-label=Expiry maxlength=5>${REPORT}<script>${script}</script>`);
    await agent.act({ action: 'fill', text: 'Expiry', value: '12/31' });
    expect(await reportedState()).toBe('12/31');
  });

  test('spreads a code over boxes that set no length and move on late', async () => {
    const boxes = '<input style="width:30px" oninput="requestAnimationFrame(() => this.nextSibling?.focus())">'.repeat(
      4,
    );
    const script = `const state = () => [...code.children].map((box) => box.value)`;
    const snapshot = await agent.open(`<div id=code>${boxes}</div>${REPORT}<script>${script}</script>`);
    await agent.act({ action: 'fill', ref: firstField(snapshot), value: '4071' });
    expect(await reportedState()).toEqual(['4', '0', '7', '1']);
  });

  test('enables a button that waits for the change', async () => {
    await agent.open(`<input aria-label=Name onchange="save.disabled = false">
      <button id=save disabled onclick="this.after('Stored')">Save</button>`);
    const reply = await agent.act({ action: 'fill', text: 'Name', value: 'Ada' }, { action: 'click', text: 'Save' });
    expect(reply).toContain('+ Stored');
  });
});

test.each([
  ['a text area', '<textarea id=f aria-label=Message></textarea>', 'f.value'],
  ['an editor', '<div id=f aria-label=Message contenteditable></div>', 'f.innerText'],
])('a typed new line does not send from %s', async (_kind, markup, text) => {
  const script = `let sent = 0; f.onkeydown = (e) => { if (e.key === 'Enter') sent++ }; const state = () => [sent, ${text}]`;
  await agent.open(`${markup}${REPORT}<script>${script}</script>`);
  await agent.act({ action: 'type', text: 'Message', value: 'one\ntwo' });
  expect(await reportedState()).toEqual([0, 'one\ntwo']);
});

test("select takes a datalist's option", async () => {
  await agent.open('<input aria-label=City list=l><datalist id=l><option value=Quito></datalist>');
  expect(await agent.act({ action: 'select', text: 'City', value: 'Quito' })).toContain('= "Quito"');
});

test('check reaches a box that leaves the click to its row', async () => {
  await agent.open(`<div onclick="box.checked = !box.checked">
    <input id=box type=checkbox aria-label=Gift style="pointer-events:none"> Wrap it</div>`);
  expect(await agent.act({ action: 'check', text: 'Gift' })).toMatch(/"Gift" \[e\d+\] checked/);
  await expect(agent.act({ action: 'check', text: 'Gift', value: 'false' })).rejects.toThrow('Use check or uncheck');
});

test('drag picks a row up by its handle', async () => {
  const rows = ['Ann', 'Bob', 'Cyd'].map(
    (name) => `<li style="height:40px"><i class=handle>::</i> <b>${name}</b></li>`,
  );
  const script = `Sortable.create(list, { handle: '.handle' }); const state = () => [...list.querySelectorAll('b')].map((b) => b.textContent)`;
  await agent.open(
    `${library(agent.site, 'sortable')}<ul id=list>${rows.join('')}</ul>${REPORT}<script>${script}</script>`,
  );
  await agent.act({ action: 'drag', text: 'Ann', to: 'Cyd' });
  expect(await reportedState()).toEqual(['Bob', 'Cyd', 'Ann']);
});

describe('upload', () => {
  const file = { action: 'upload', text: 'Attach', value: 'a.txt', base64: 'aGk=' };

  test('uses a transparent input that lies over the button', async () => {
    const input = '<input id=f type=file aria-label=Raw style="position:absolute;inset:0;opacity:0">';
    await agent.open(`<div style="position:relative"><button>Attach</button>${input}</div>
      ${REPORT}<script>const state = () => f.files[0].name</script>`);
    await agent.act(file);
    expect(await reportedState()).toBe('a.txt');
  });

  test('says that it cannot answer showOpenFilePicker', async () => {
    await agent.open('<button onclick="showOpenFilePicker().catch(() => {})">Attach</button>');
    await expect(agent.act(file)).rejects.toThrow('showOpenFilePicker');
  });
});

test('scroll without a target finds the one list that scrolls', async () => {
  await agent.open('<div style="width:200px;height:300px;overflow:auto"><p style="height:2000px">Long</p></div>');
  expect(await agent.act({ action: 'scroll', value: 'bottom' })).toContain('Scrolled to 100%');
});

describe('assert', () => {
  test.each([
    ['Not saved', 'Saved'],
    ['Unsaved', 'saved'],
    ['13 items', '3 items'],
    ['Order 120', 'Order 12'],
  ])('does not take %j for %j', async (shown, value) => {
    await agent.open(`<p>${shown}</p>`);
    await expect(agent.act({ action: 'assert', value })).rejects.toThrow('assertion_failed');
  });

  test.each([
    ['Order placed (no. 7)', 'order placed (no. 7)'],
    ['保存しました', '保存'],
  ])('takes %j for %j', async (shown, value) => {
    await agent.open(`<meta charset=utf-8><p>${shown}</p>`);
    expect(await agent.act({ action: 'assert', value })).toContain('Done.');
  });

  test('refuses a ref that never was', async () => {
    await expect(agent.act({ action: 'assert', expect: 'gone', ref: 'e999999' })).rejects.toThrow('stale_ref');
  });
});

describe("a model's slip is understood", () => {
  const step = { action: 'fill', text: 'Age', value: '42' };
  test.each([
    ['a number for a text', { steps: [{ ...step, value: 42 }] }],
    ['null and empty fields', { steps: [{ ...step, ref: null }], session: '', tab: null }],
    ['a list as JSON', { steps: JSON.stringify([step]) }],
    ['a lone step', { steps: { ...step, action: 'Fill' } }],
  ])('%s', async (_kind, input) => {
    await agent.open('<input aria-label=Age>');
    expect(await agent.call('browser_act', input)).toContain('= "42"');
  });

  test.each([
    ['browser_snapshot', { cursor: '' }, 'Age'],
    ['browser_page', { action: 'list', session: '', tab: '' }, '(selected)'],
    ['browser_session', { action: 'info', session: '' }, '(selected)'],
    ['browser_challenge', { action: 'notify', reason: 'Hello', session: '', tab: '' }, 'The message is on tab'],
  ])('an empty id for %s', async (tool, input, expected) => {
    await agent.open('<input aria-label=Age>');
    expect(await agent.call(tool, input)).toContain(expected);
  });

  test('but an empty id closes nothing', async () => {
    await expect(agent.call('browser_page', { action: 'close', tab: '' })).rejects.toThrow('not_found');
    await expect(agent.call('browser_session', { action: 'close', session: '' })).rejects.toThrow('not_found');
  });

  test('and an unknown key is answered with the known ones', async () => {
    await expect(agent.act({ action: 'click', selector: 'a' })).rejects.toThrow('a step takes action, ref, text');
  });
});

test('a page that asks for a password by HTTP says how to give one', async () => {
  const url = agent.site.route('/locked', (_request, response) => {
    response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
  });
  await expect(agent.call('browser_navigate', { url })).rejects.toThrow('credentials with browser_emulate');
});

test('a mail address in a new window opens no other program', async () => {
  await agent.open(`<button onclick="window.open('mailto:a@example.com')">Write</button>`);
  const reply = await agent.act({ action: 'click', ref: refOf(await agent.snapshot(), 'Write') });
  const tab = /New tab (t\d+)/.exec(reply)?.[1];
  expect(await agent.snapshot({ tab })).toContain('Could not open mailto:a@example.com');
});

test('the reply has a dialog that comes after its backdrop has faded in', async () => {
  const script = `const show = () => {
    veil.hidden = false;
    veil.animate({ opacity: [0, 0.5] }, 200).onfinish = () => box.showModal();
  }`;
  await agent.open(`<button onclick="show()">Open</button><dialog id=box>Sure?</dialog>
    <div id=veil hidden style="position:fixed;inset:0"></div><script>${script}</script>`);
  expect(await agent.act({ action: 'click', text: 'Open' })).toContain('Sure?');
});
