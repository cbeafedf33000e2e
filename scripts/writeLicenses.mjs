import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE_DIR = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

async function noticeOf(dir) {
  const manifest = JSON.parse(await readFile(join(dir, 'package.json'), 'utf8'));
  const { name, version, license = manifest.licenses?.[0].type } = manifest;
  const files = (await readdir(dir)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(dir, file), 'utf8')));
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].join('\n\n');
}

/** Writes the licence of every package that esbuild put into a bundle. */
export async function writeLicenses(buildResults, file) {
  const inputs = buildResults.flatMap((result) => Object.keys(result.metafile.inputs));
  const dirs = new Set(inputs.flatMap((input) => PACKAGE_DIR.exec(input)?.[0] ?? []));
  const notices = await Promise.all([...dirs].sort().map(noticeOf));
  await writeFile(file, `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
