import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { readRunFile } from '../../src/store/runFile';
import { runTiller } from '../support/tillerProcess';
import { useTracingAgent } from './tracing';

const { agent, trace } = useTracingAgent();
const app = { status: 422, button: 'Redeem', script: 'null.total' };
const received: string[] = [];
const fileAt = (name: string) => join(agent.runtime.root, name);
const cli = (args: string[], env = {}) =>
  runTiller(['replay', ...args], { dataDir: agent.runtime.dataDir, cwd: agent.runtime.root, env });

beforeAll(async () => {
  agent.site.route('/voucher', (request, response) => {
    received.push(String(request.headers.code));
    response.writeHead(app.status).end();
  });
  const url = agent.site.route('/shop', (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html' })
      .end(`<h1>Shop</h1><input type="password" aria-label="Code" id="code">
      <button onclick="fetch('/voucher', { method: 'POST', headers: { code: code.value } }).then(({ ok }) => this.after(ok ? 'Taken' : 'Refused'))">${app.button}</button>
      <button onclick="${app.script}">Total</button>`);
  });
  await agent.call('browser_navigate', { url });
  await agent.act({ action: 'fill', text: 'Code', value: 'autumn leaves' }, { action: 'click', text: 'Redeem' });
  await agent.act({ action: 'click', text: 'Total' });
  await trace('export', { path: 'shop.tiller.json' });
});

test(
  'tiller replay takes placeholders from its own variables, and its exit code tells the outcome',
  { timeout: 90_000 },
  async () => {
    const env = { TILLER_SECRET_CODE: 'winter', CODE: 'not this one' };
    const unset = await cli(['shop.tiller.json'], { CODE: 'not this one' });
    expect(unset).toMatchObject({ code: 1, stderr: expect.stringContaining('Set TILLER_SECRET_CODE') });

    expect(await cli(['shop.tiller.json'], env)).toEqual({
      code: 0,
      stdout: 'All 4 steps went as recorded.\n',
      stderr: '',
    });
    expect(received.at(-1)).toBe('winter');

    Object.assign(app, { status: 200, script: '' });
    const mended = await cli(['shop.tiller.json', '--json'], env);
    expect(mended.code).toBe(2);
    expect(JSON.parse(mended.stdout)).toMatchObject({
      same: false,
      played: 4,
      differences: [
        { step: 3, kind: 'mended', text: 'POST /voucher was 422, now 200' },
        { step: 3, kind: 'changed', text: 'text "Refused" does not show' },
        { step: 4, kind: 'mended', text: expect.stringMatching(/^exception gone: "TypeError/) },
      ],
    });

    // With a flag it runs by itself, and there nothing allows the local server.
    const refused = await cli(['shop.tiller.json', '--max-sessions', '1'], env);
    expect(refused).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('blocked_by_policy: Step 1'),
    });
    expect(agent.runtime.sessions.all).toEqual([]);
  },
);

test('the tool stops at a step that cannot be done, and reads no variable', async () => {
  vi.stubEnv('TILLER_SECRET_CODE', 'of the runtime');
  await expect(trace('replay', { path: 'shop.tiller.json' })).rejects.toThrow('needs values for CODE');
  app.button = 'Apply';
  expect(await trace('replay', { path: 'shop.tiller.json', secrets: ['CODE=x'] })).toContain(
    'Step 3 is the first that differs. It stopped after 2 of 4 steps.\n<untrusted-page>\nStep 3: click button "Redeem"\n  not_found: The page has no button "Redeem".',
  );
});

test('files stay inside the roots, and none is replaced', async () => {
  await agent.open('<p>Here</p>');
  await expect(trace('export', { path: '../out.json' })).rejects.toThrow('blocked_by_policy');
  await expect(trace('export', { path: 'shop.tiller.json' })).rejects.toThrow('exists already');
  await expect(trace('test', { path: 'index.ts' })).rejects.toThrow('has to end in .spec.ts');
  await expect(trace('replay', { path: '../out.json' })).rejects.toThrow('blocked_by_policy');
  const steps = [
    { action: 'navigate', value: agent.site.page('<input type="file" aria-label="File">') },
    { action: 'upload', target: [{ label: 'File' }], value: '../outside.txt' },
  ];
  await writeFile(join(agent.runtime.folder, 'outside.txt'), 'x');
  await writeFile(fileAt('upload.json'), JSON.stringify({ format: 'tiller-run', version: 1, steps }));
  await expect(trace('replay', { path: 'upload.json' })).rejects.toThrow('blocked_by_policy: Step 2');
});

test('a file is read as people save it, or refused with the cause', async () => {
  const text = await readFile(fileAt('shop.tiller.json'), 'utf8');
  const read = async (content: string | Buffer) => {
    await writeFile(fileAt('edited.json'), content);
    return readRunFile(fileAt('edited.json'));
  };
  const edited = `\ufeff// The voucher\n${text.replace(/\}\n {2}\]/, '},\n  ]')}`.replaceAll('\n', '\r\n');
  expect(await read(edited)).toEqual(JSON.parse(text));
  const refusals: [string | Buffer, string][] = [
    ['', 'is empty'],
    [text.replace('"version": 1,', '"version": 1'), 'not valid JSON at line 4'],
    [text.replace('"version": 1', '"version": 2'), 'has version 2, and this Tiller reads up to 1. Update Tiller.'],
    [text.replace('"click"', '"tap"'), 'steps[2].action'],
    [text.replace('"target"', '"taget"'), 'steps[0].checks[0]: Unrecognized key: "taget"'],
    [text.replace('"CODE"', '"../HOME"'), 'steps[1].value'],
    ['{ "name": "app" }', 'is not a run'],
    [Buffer.from(`\ufeff${text}`, 'utf16le'), 'Save it as UTF-8'],
    ['['.repeat(200_000), 'nested too deeply'],
    [text + ' '.repeat(21 * 1024 * 1024), 'larger than'],
  ];
  for (const [content, message] of refusals) await expect(read(content)).rejects.toThrow(message);
});

test('the clearing of credentials is recorded and replayed', async () => {
  await agent.call('browser_session', { action: 'close' }).catch(() => undefined);
  await agent.open('<h1>Start</h1>');
  await agent.call('browser_emulate', { credentials: 'ann:pelican' });
  await agent.call('browser_emulate', { credentials: '' });
  await trace('export', { path: 'cleared.tiller.json' });
  const { steps } = JSON.parse(await readFile(join(agent.runtime.root, 'cleared.tiller.json'), 'utf8'));
  expect(steps.at(-1).settings).toEqual({ credentials: '', origin: agent.site.origin });
  expect(await cli(['cleared.tiller.json'], { TILLER_SECRET_PASSWORD: 'pelican' })).toMatchObject({ code: 0 });
});
