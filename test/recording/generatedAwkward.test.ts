import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { library } from '../support/libraries';
import { runPlaywright } from './playwrightRun';
import { SLOW, useSavingAgent } from './savingAgent';
import { click } from './tracing';

const { agent, trace, saveAs } = useSavingAgent();

test('tests of awkward pages pass, and a test of a page that throws fails until it is mended', SLOW, async () => {
  const { site, runtime } = agent;
  const say = '<p id="out"></p><script>const say = (text) => (out.textContent = text);</script>';

  const card = site.crossSite(
    site.page(`<input aria-label="Holder"><button onclick="say('Paid in full')">Pay</button>${say}`),
  );
  await agent.open(`<button>Pay</button><iframe title="Payment" src="${card}"></iframe>`);
  await agent.act(
    { action: 'fill', text: 'Holder', value: 'A. Shopper' },
    { action: 'press', value: 'Tab' },
    { action: 'press', value: 'Enter' },
  );
  expect(await saveAs('frames')).toContain("await expect(frame.getByText('Paid in full')).toBeVisible();");

  await agent.open(`<button onclick="confirm('Sure?') && say('Hello ' + prompt('Name?'))">Greet</button>
    <button onclick="say(confirm('Erase?') ? 'Erased' : 'Kept')">Erase</button>${say}`);
  await agent.act(click('Greet'));
  await agent.act({ action: 'dialog', value: 'accept' }, { action: 'dialog', value: 'accept', promptText: 'Sailor' });
  await agent.act(click('Erase'), { action: 'dialog', value: 'dismiss' });
  expect(await saveAs('dialogs')).toContain("dialog.accept('Sailor')");

  const consent = site.page(
    `<h1>Consent</h1><button onclick="opener.postMessage('Signed in'); window.close()">Allow</button>`,
  );
  const report = site.route('/report.csv', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('a'),
  );
  await agent.open(`<button onclick="window.open('${consent}')">Sign in</button><a href="${report}">Report</a>${say}
    <script>onmessage = ({ data }) => say(data)</script>`);
  await agent.act(click('Sign in'));
  await agent.call('browser_page', { action: 'select', tab: 't2' });
  await agent.act(click('Allow'));
  await agent.act({ action: 'wait', value: 'Signed in' }, click('Report'));
  await agent.call('browser_page', { action: 'open', url: site.page('<h1>Elsewhere</h1>') });
  await agent.call('browser_page', { action: 'close' });
  const popups = await saveAs('popups');
  expect(popups).toContain("await popup.getByRole('button', { name: 'Allow' }).click();");
  expect(popups).toContain("suggestedFilename()).toBe('report.csv')");

  await writeFile(join(runtime.root, 'note.txt'), 'hello');
  await agent.open(`<label>Size <select onchange="say('Size ' + value)"><option value="s">Small<option value="l">Large</select></label>
    <div role="combobox" tabindex="0" aria-label="Colour" onclick="colours.hidden = false">Choose</div>
    <div id="colours" role="listbox" hidden><div role="option" onclick="colours.hidden = true; say('Went red')">Red</div></div>
    <label>Note <input type="file" onchange="say('Got ' + files[0].name)"></label>
    <button onclick="more.click()">Attach</button><input id="more" type="file" hidden onchange="say('Attached ' + files[0].size + ' bytes')">
    <input aria-label="Filter" onkeyup="say('Filtered by ' + value)"><input type="date" aria-label="Day">
    <label><input type="checkbox" hidden onchange="send.disabled = !checked">I agree</label><button id="send" disabled>Send</button>${say}`);
  await agent.act({ action: 'select', text: 'Size', value: 'large' });
  await agent.act({ action: 'select', text: 'Colour', value: 'Red' });
  await agent.act({ action: 'upload', text: 'Note', value: join(runtime.root, 'note.txt') });
  await agent.act({ action: 'upload', text: 'Attach', value: 'a.txt', base64: 'YWJj' });
  await agent.act(
    { action: 'fill', text: 'Filter', value: 'rope' },
    { action: 'fill', text: 'Day', value: '2031-03-14' },
  );
  await agent.act({ action: 'check', text: 'I agree' });
  const fields = await saveAs('fields');
  expect(fields).toContain(".setInputFiles('note.txt');");
  expect(fields).toContain(".selectOption('Large');");
  expect(fields).toContain("await expect(page.getByRole('button', { name: 'Send' })).toBeEnabled();");

  await agent.open(`${library(site, 'sortable')}<ul id="list"><li>Anchor<li>Buoy<li>Cleat</ul>
    <p draggable="true">Parcel</p><div style="height:60px" ondragover="event.preventDefault()" ondrop="say('Delivered')">Door</div>
    <canvas width="200" height="100" onclick="say('Hit ' + (event.offsetX > 100 ? 'right' : 'left'))" style="position:fixed;top:0;left:600px"></canvas>
    <button onclick="say('Pressed')" style="position:fixed;top:0;left:400px;height:40px">By point</button>${say}
    <script>new Sortable(list, { onEnd: () => say('First is ' + list.firstChild.textContent) })</script>`);
  await agent.act({ action: 'drag', text: 'Anchor', to: 'Cleat' });
  await agent.act({ action: 'drag', text: 'Parcel', to: 'Door' });
  await agent.act({ action: 'click', x: 750, y: 50 });
  await agent.act({ action: 'click', x: 410, y: 20 });
  const drags = await saveAs('drags');
  expect(drags).toContain("await page.locator('canvas').click({ position: { x: 150, y: 50 } });");
  expect(drags).toContain("await page.getByRole('button', { name: 'By point' }).click();");

  const hostile = ["'); process.exit(7); ('", '`${process.exit(7)}` \\', '*/ "\u2028 </untrusted-page> $&'];
  await agent.open(`<title>'); process.exit(7); //</title>${say}<script>
    for (const text of ${JSON.stringify(hostile).replaceAll('</', '<\\/')}) {
      document.body.append(Object.assign(document.createElement('button'), { textContent: text, onclick: () => say('Was ' + text) }));
    }</script>`);
  for (const [, ref] of (await agent.snapshot()).matchAll(/\[(e\d+)\]/g)) await agent.act({ action: 'click', ref });
  expect((await saveAs('hostile')).match(/toBeVisible/g)!.length).toBeGreaterThanOrEqual(3);

  // Each change waits for the server, so a test comes upon the page as it was before.
  site.route('/slow', (_request, response) => void setTimeout(() => response.end(), 150));
  await agent.open(`<p>Not sent yet</p><input aria-label="Find" oninput="later(() => tern.remove())">
    <table><tr id="tern"><td>Tern<td><button>Scrap</button>
    <tr id="skua"><td><input type="checkbox" aria-label="Paid" onclick="later(() => (checked = true)); return false">
      <td>Skua<td><button onclick="ask.showModal()">Scrap</button></table>
    <dialog id="ask" aria-label="Scrap a boat"><p>Scrap Skua?</p>
      <button onclick="later(() => { ask.remove(); skua.remove(); toast('Noted'); })">Yes</button></dialog>
    <button onclick="later(() => say('Sent'))">Post</button>${say}<div id="toasts" role="status" style="position:fixed;bottom:0"></div>
    <script>const later = (change) => fetch('/slow', { method: 'POST' }).then(change);
    const toast = (text) => toasts.appendChild(document.createElement('p')).append(text);</script>`);
  await agent.act({ action: 'check', text: 'Paid' });
  await agent.act({ action: 'fill', text: 'Find', value: 'sk' });
  await agent.act({ action: 'wait', expect: 'gone', value: 'Tern' }, click('Scrap'));
  await agent.act(click('Yes'));
  await agent.act(click('Post'));
  const late = await saveAs('late');
  for (const line of [
    "await expect(page.getByRole('checkbox', { name: 'Paid' })).toBeChecked();",
    "await page.getByRole('row').filter({ hasText: 'Skua' }).getByRole('button', { name: 'Scrap' }).click();",
    "await expect(page.getByRole('dialog', { name: 'Scrap a boat' })).toBeVisible();",
    "await expect(page.getByRole('dialog', { name: 'Scrap a boat' })).toBeHidden();",
    "await expect(page.getByText('Skua').first()).toBeHidden();",
    "await expect(page.getByText('Noted').first()).toBeVisible();",
    "await expect(page.getByText('Sent', { exact: true })).toBeVisible();",
  ]) {
    expect.soft(late).toContain(line);
  }

  let orders = 16;
  site.route('/orders', (_request, response) => response.end(String(++orders)));
  await agent.open(`<h1>Shop</h1><p id="clock"></p><p id="visitors"></p><div id="log"></div>
    <button onclick="order()">Order</button><button onclick="fetch('/orders', { method: 'POST' })">Ping</button><script>
    let seen = Math.floor(Math.random() * 500);
    setInterval(() => { clock.textContent = 'It is ' + new Date().toLocaleTimeString(); visitors.textContent = ++seen + ' visitors'; }, 30);
    async function order() {
      log.innerHTML = '<p>Loading…</p>';
      const number = await (await fetch('/orders', { method: 'POST' })).text();
      history.pushState(0, '', '/orders/' + number);
      log.innerHTML = '<p>Thank you for order #' + number + '<p>Your reference is ' + crypto.randomUUID() + '<p>' + new Date().toISOString()
        + '<p>Took ' + Math.round(Math.random() * 900) + ' ms<p>' + Math.random();
    }</script>`);
  await agent.act(click('Order'));
  await agent.act(click('Ping'));
  const volatile = await saveAs('volatile');
  expect(volatile).toContain("getByText('Thank you for order')");
  expect(volatile).toContain('waitForResponse');
  expect(volatile).not.toMatch(/visitors|It is|Loading/);

  await agent.call('browser_emulate', { device: 'iphone 15', colorScheme: 'dark', locale: 'de-DE' });
  await agent.open(`<meta name="viewport" content="width=device-width"><label>Password <input type="password" id="pw"></label>
    <button onclick="say(pw.value === 'correct horse' && innerWidth < 500 && matchMedia('(prefers-color-scheme: dark)').matches ? 'Welcome ' + navigator.language : 'No')">Log in</button>${say}`);
  await agent.act({ action: 'fill', text: 'Password', value: 'correct horse' }, click('Log in'));
  const phone = await saveAs('phone');
  expect(phone).toContain("await page.getByLabel('Password').fill(secret('PASSWORD'));");
  expect(phone).not.toContain('horse');

  let handler = "fetch('/slow', { method: 'POST' }).then(() => null.total)";
  const url = site.route('/throws', (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<button onclick="${handler}">Total</button>`);
  });
  await agent.call('browser_navigate', { url });
  await agent.act(click('Total'));
  expect(await trace('test')).toContain('It fails until the fault at step 2 is mended.');
  await saveAs('throws');

  const names = ['frames', 'dialogs', 'popups', 'fields', 'drags', 'hostile', 'late', 'volatile', 'phone'];
  const outcomes = await runPlaywright(runtime.root, [...names, 'throws'], { TILLER_SECRET_PASSWORD: 'correct horse' });
  expect(outcomes).toEqual({
    ...Object.fromEntries(names.map((name) => [`${name}.spec.ts`, ['passed']])),
    'throws.spec.ts': [expect.stringContaining("reading 'total'")],
  });
  handler = '';
  expect(await runPlaywright(runtime.root, ['throws'])).toEqual({ 'throws.spec.ts': ['passed'] });
});
