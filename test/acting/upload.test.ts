import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const REPORT = `<p id=out></p><script>const report = async (files) => {
  for (const file of [...files]) out.append(file.name + '=' + (await file.text()) + ' '); };</script>`;
const field = (more = '') => `<input type=file id=f ${more} onchange="report(files)">`;
const INPUT = field('aria-label=Attach');
const CHOOSER = `<button onclick="f.click()">Attach</button>${field('hidden')}`;

async function upload(html: string, step: Record<string, unknown>, expected = '=') {
  const ref = refOf(await agent.open(html + REPORT), 'Attach');
  return pageText(await agent.act({ action: 'upload', ref, ...step }, { action: 'wait', value: expected }));
}

beforeAll(async () => {
  const { root, folder } = agent.runtime;
  await mkdir(join(root, 'my docs'));
  await writeFile(join(root, 'note.txt'), 'hello');
  await writeFile(join(root, 'my docs', 'café.txt'), 'two');
  await writeFile(join(folder, 'outside.txt'), 'private');
  await symlink(join(folder, 'outside.txt'), join(root, 'link.txt'));
});

test.each([
  ['an input', INPUT],
  ['a label', `<label for=f>Attach</label>${field('hidden')}`],
  ['a button that opens the chooser', CHOOSER],
  [
    'a button with an input of its own',
    `<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { report(this.files) } }).click()">Attach</button>`,
  ],
  ['a drop zone', `<p ondragover="return false" ondrop="report(event.dataTransfer.files);return false">Attach</p>`],
])('an upload goes through %s', async (_kind, html) => {
  expect(await upload(html, { value: 'note.txt' })).toContain('note.txt=hello');
});

test('an upload goes through a button in a cross-site frame', async () => {
  const frame = `<iframe src="${agent.site.crossSite(agent.site.page(CHOOSER + REPORT))}"></iframe>`;
  expect(await upload(frame, { value: 'note.txt' })).toContain('=hello');
});

test('several files are uploaded together', async () => {
  const value = `note.txt\n${join(agent.runtime.root, 'my docs', 'café.txt')}`;
  expect(await upload(field('aria-label=Attach multiple'), { value }, 'two')).toContain('note.txt=hello café.txt=two');
});

test('bytes are uploaded under a name that cannot leave its folder', async () => {
  expect(await upload(INPUT, { value: '../../made.txt', base64: btoa('bytes') })).toContain('+ made.txt=bytes');
});

test('a name of more bytes than a file system takes keeps its end', async () => {
  const value = `${'報告'.repeat(60)}.txt`;
  expect(await upload(INPUT, { value, base64: btoa('bytes') })).toContain('報告報告.txt=bytes');
});

test('a URL is uploaded', async () => {
  const value = agent.site.route('/files/far.txt', (_request, response) => response.end('fetched'));
  expect(await upload(INPUT, { value })).toContain('far.txt=fetched');
});

test.each([
  ['a path outside the roots', () => '../outside.txt', /^blocked_by_policy/],
  ['a link that leads outside', () => 'link.txt', /^blocked_by_policy/],
  ["Tiller's data folder", () => agent.runtime.dataDir, /^blocked_by_policy/],
  ["Tiller's own port", () => `${agent.runtime.origin}/health`, /^blocked_by_policy/],
  ['a missing file', () => 'nothing.txt', /^not_found/],
  ['a folder', () => 'my docs', /^invalid_input/],
  ['two files for one', () => 'note.txt\nnote.txt', /^invalid_input: .*one file/],
])('an upload refuses %s', async (_kind, value, refusal) => {
  await expect(upload(INPUT, { value: value() })).rejects.toThrow(refusal);
});

test('a click that opens a chooser says how to answer it', async () => {
  await agent.open(CHOOSER);
  expect(await agent.act({ action: 'click', text: 'Attach' })).toContain('! A file chooser opened');
});
