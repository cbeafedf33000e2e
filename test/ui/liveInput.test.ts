import { createHash, randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { refOf } from '../support/agent';
import { violationsIn } from './accessibility';
import { box, useLiveDashboard } from './liveDashboard';

const { agent, watch } = useLiveDashboard();
const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

describe.each([
  ['a page', false],
  ['a cross-site frame', true],
])('in %s', (_name, inFrame) => {
  test('an input method composes, takes back and commits', async () => {
    const { page, click, sees, logged } = await watch(
      `<input ${box(20, 20)} oninput="log(event.isComposing ? 'composing' : 'typed', value)"
        onkeydown="log('key', event.key, value)">`,
      { inFrame },
    );
    await click(100, 40);
    const inputMethod = await page.context().newCDPSession(page);
    const compose = (text: string) =>
      inputMethod.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    await inputMethod.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'n', windowsVirtualKeyCode: 229 });
    await compose('にほん');
    await sees('composing にほん');
    await inputMethod.send('Input.insertText', { text: '日本' });
    await compose('ご');
    await compose('');
    await page.keyboard.insertText('🙂');
    await page.keyboard.press('Enter');
    await sees('key Enter 日本🙂');
    expect(logged.join()).not.toContain('key n');
  });

  test('copy, cut and paste reach the clipboard of the person, and leave none for the agent', async () => {
    const { page, view, click, sees, snapshot } = await watch(
      `<input aria-label="Plain" ${box(20, 20)} value="first" oninput="log('holds', value)">
      <div tabindex="0" id="own" ${box(20, 100)}>Own handlers</div>
      <button ${box(20, 180)} onclick="navigator.clipboard.writeText('from a button')">Copy</button>
      <input type="password" ${box(20, 260)} value="secret" onkeyup="log('up', event.key)">
      <script>
        own.oncopy = (event) => {
          event.stopPropagation();
          event.preventDefault();
          event.clipboardData.setData('text/plain', 'custom');
          event.clipboardData.setData('text/html', '<b>custom</b>');
        };
        own.onpaste = ({ clipboardData: data }) => log('pasted', data.getData('text/html').includes('<b>'), data.files[0]?.type);
      </script>`,
      { inFrame, device: CLIPBOARD },
    );
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    await click(100, 40);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await expect.poll(clipboard).toBe('first');
    await page.keyboard.type('second');
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+x');
    await expect.poll(clipboard).toBe('second');
    await sees('holds ');

    await click(100, 120);
    await page.keyboard.press('Control+c');
    await expect.poll(clipboard).toBe('custom');
    await page.keyboard.press('Control+v');
    await sees('pasted true ');
    await page.evaluate(async () => {
      const canvas = new OffscreenCanvas(4, 4);
      canvas.getContext('2d');
      await navigator.clipboard.write([new ClipboardItem({ 'image/png': canvas.convertToBlob() })]);
    });
    await page.keyboard.press('Control+v');
    await sees('pasted false image/png');

    await click(100, 200);
    await expect.poll(clipboard).toBe('from a button');
    await click(100, 280);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await sees('up c');
    expect(await clipboard()).toBe('from a button');

    await page.evaluate(() => navigator.clipboard.writeText('private'));
    await click(100, 40);
    // Selecting is no copy, whatever the browser's own clipboard holds.
    await page.keyboard.press('Control+a');
    await page.keyboard.type('p');
    await page.keyboard.press('Control+a');
    await sees('holds p');
    await page.keyboard.press('Control+v');
    await sees('holds private');
    // On a Russian layout the same key has another letter.
    const keyboard = await page.context().newCDPSession(page);
    const paste = { key: 'м', code: 'KeyV', windowsVirtualKeyCode: 86, modifiers: 2 };
    for (const type of ['rawKeyDown', 'keyUp'] as const) {
      await keyboard.send('Input.dispatchKeyEvent', { type, ...paste });
    }
    await sees('holds privateprivate');
    await view.handBack();
    await agent.act({ action: 'press', ref: refOf(snapshot, 'Plain'), value: 'Control+v' });
    await sees('holds privateprivatefrom a button');
    expect(await clipboard()).toBe('private');
  });

  test('an HTML drag drops, Escape puts it back, and a plain drag moves a slider', async () => {
    const { page, at, sees, logged } = await watch(
      `<div draggable="true" ${box(20, 20)} ondragstart="event.dataTransfer.setData('text', 'card')"
        ondragend="log('ended', event.dataTransfer.dropEffect)">Card</div>
      <div ${box(400, 20, 200, 200)} ondragenter="log('entered')" ondragover="return false"
        ondrop="log('dropped', event.dataTransfer.getData('text')); return false">Bin</div>
      <input type="range" value="0" ${box(20, 300)} onchange="log('slid', value)">`,
      { inFrame },
    );
    const carry = async (from: [number, number], to: [number, number]) => {
      await page.mouse.move(...(await at(...from)));
      await page.mouse.down();
      await page.mouse.move(...(await at(...to)), { steps: 5 });
    };
    await carry([100, 40], [500, 100]);
    let x = 500;
    await expect
      .poll(() =>
        at(++x, 100)
          .then((point) => page.mouse.move(...point))
          .then(() => logged),
      )
      .toContain('entered');
    await page.keyboard.press('Escape');
    await page.mouse.up();
    await sees('ended none');
    expect(logged).not.toContain('dropped card');

    await carry([100, 40], [500, 100]);
    await page.mouse.up();
    await sees('dropped card');
    await carry([28, 320], [400, 320]);
    await page.mouse.up();
    await sees('slid 100');
  });

  test('a native list, a date and a colour are picked in the view', async () => {
    const { page, view, click, sees, logged, shoot } = await watch(
      `<select aria-label="Fruit" ${box(20, 20)} onchange="log('fruit', value)" onkeydown="log('key', event.key)">
        <option>Apple<option hidden>Secret<option disabled>Banana
        <optgroup label="Stone"><option>Cherry<option value="plum">&lt;b&gt;Plum</optgroup></select>
      <input type="date" aria-label="Day" value="2031-03-14" max="2031-12-31" ${box(20, 100)} onchange="log('day', value)">
      <input type="color" aria-label="Tint" ${box(20, 180)} onchange="log('tint', value)">`,
      { inFrame },
    );
    const list = page.getByRole('listbox', { name: 'Fruit' });
    await click(100, 40);
    await list.waitFor();
    expect(await list.getByRole('option').allInnerTexts()).toEqual(['Apple', 'Banana', 'Cherry', '<b>Plum']);
    expect(await violationsIn(page)).toEqual([]);
    await shoot('list');
    await list.getByText('Plum').click();
    await sees('fruit plum');

    await page.keyboard.press('Space');
    await list.waitFor();
    await page.keyboard.press('Escape');
    await page.keyboard.press('Alt+ArrowDown');
    await list.waitFor();
    await page.keyboard.type('ch');
    await page.keyboard.press('Enter');
    await sees('fruit Cherry');
    expect(logged).not.toContain('key Escape');

    await click(208, 120);
    const day = page.getByLabel('Day');
    expect([await day.inputValue(), await day.getAttribute('max')]).toEqual(['2031-03-14', '2031-12-31']);
    await day.fill('2031-05-06');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await violationsIn(page)).toEqual([]);
    await shoot('date');
    await view.button('Set').click();
    await sees('day 2031-05-06');

    await click(100, 200);
    await page.getByLabel('Tint').fill('#3366cc');
    await view.button('Set').click();
    await sees('tint #3366cc');

    await view.handBack();
    const agentsView = await agent.snapshot();
    expect(agentsView).toContain('"Day"');
    expect(agentsView).not.toContain('2031-05-06');
  });

  test("the person's own files answer a chooser, or are dropped", async () => {
    const { page, view, at, click, sees } = await watch(
      `<button ${box(20, 20)} onclick="picker.click()">Attach</button>
      <input id="picker" type="file" multiple accept=".bin,.txt" hidden onchange="report(files)">
      <div ${box(400, 20, 200, 200)} ondragover="return false" ondrop="report(event.dataTransfer.files); return false"></div>
      <input type="file" webkitdirectory ${box(20, 100)}>
      <script>
        const report = (files) => [...files].forEach(async (file) => {
          const digest = await crypto.subtle.digest('SHA-256', await file.arrayBuffer());
          log(file.name, btoa(String.fromCharCode(...new Uint8Array(digest))));
        });
      </script>`,
      { inFrame },
    );
    const digestOf = (bytes: Buffer | string) => createHash('sha256').update(bytes).digest('base64');
    const files = [
      { name: 'große Datei.bin', mimeType: 'application/octet-stream', buffer: randomBytes(2_500_001) },
      { name: 'empty.txt', mimeType: 'text/plain', buffer: Buffer.alloc(0) },
    ];
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click(100, 40)]);
    expect([chooser.isMultiple(), await chooser.element().getAttribute('accept')]).toEqual([true, '.bin,.txt']);
    expect(await violationsIn(page)).toEqual([]);
    await chooser.setFiles(files);
    for (const { name, buffer } of files) await sees(`${name} ${digestOf(buffer)}`);

    const drop = async (size: number) => {
      const [clientX, clientY] = await at(500, 100);
      const dataTransfer = await page.evaluateHandle((bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], 'dropped.txt'));
        return transfer;
      }, size);
      await view.canvas.dispatchEvent('drop', { dataTransfer, clientX, clientY });
    };
    await drop(5);
    await sees(`dropped.txt ${digestOf(Buffer.alloc(5))}`);
    await drop(100_000_001);
    await view.alert.getByText('at most 100 MB').waitFor();
    await click(40, 110);
    await view.alert.getByText('asks for a folder').waitFor();

    await view.handBack();
    expect(await agent.snapshot({ mode: 'diff' })).not.toContain('file chooser');
    await drop(6);
    await view.alert.getByText('Take over, and try again').waitFor();
  });

  test('a dialog is answered by keyboard, and the cursor takes the shape that the page gives it', async () => {
    const { page, view, at, click, sees } = await watch(
      `<button ${box(20, 20)} onclick="log('answer', prompt('Name?', 'nobody'))">Ask</button>
      <a href="#" ${box(20, 100)}>Link</a><input ${box(20, 180)}>`,
      { inFrame },
    );
    await click(100, 40);
    await page.getByRole('alertdialog').getByText('Name?').waitFor();
    expect(await violationsIn(page)).toEqual([]);
    await page.keyboard.type('Ada\n');
    await sees('answer Ada');
    await page.getByRole('alertdialog').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await page.getByRole('alertdialog').waitFor();
    await page.keyboard.press('Escape');
    await sees('answer ');
    await page.getByRole('alertdialog').waitFor({ state: 'detached' });

    for (const [y, cursor] of [
      [110, 'pointer'],
      [200, 'text'],
      [400, 'default'],
    ] as const) {
      await page.mouse.move(...(await at(100, y)));
      await expect.poll(() => view.canvas.evaluate(({ style }) => style.cursor)).toBe(cursor);
    }
  });

  test("marks the agent's element over the picture, and not in the page", async () => {
    const { page, at, snapshot, logged } = await watch(
      `<button ${box(300, 200)}>Pay</button>
      <script>new MutationObserver(() => log('changed')).observe(document, { subtree: true, attributes: true })</script>`,
      { inFrame, hold: false },
    );
    const marked = page.waitForFunction(() => document.querySelector('.highlight')?.getBoundingClientRect().toJSON());
    await agent.act({ action: 'click', ref: refOf(snapshot, 'Pay') });
    const { left, top, right, bottom } = await (await marked).jsonValue();
    const expected = [...(await at(300, 200)), ...(await at(500, 240))];
    expect([left, top, right, bottom]).toEqual(expected.map((edge) => expect.closeTo(edge, 0)));
    await page.locator('.highlight').waitFor({ state: 'detached' });
    expect(logged).toEqual([]);
  });
});
