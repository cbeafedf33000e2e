import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, read, TEXTS } from './pages';

test('every npm script that the docs name exists', () => {
  const named = TEXTS.flatMap(([, text]) => [...text.matchAll(/npm run ([\w:]+)/g)].map(([, script]) => script));
  expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named));
});

test('every link between the docs leads to a file, and to a heading of it', () => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = TEXTS.flatMap(([page, text]) =>
    [...text.replace(/```[^]*?```|`[^`\n]*`/g, '').matchAll(/\]\((?!https?:)([^#)]*)(?:#([^)]+))?\)/g)]
      .map(([, path, anchor]) => ({ page, file: path ? join(page, '..', path) : page, anchor }))
      .filter(({ file, anchor }) => !existsSync(join(PROJECT, file)) || (anchor && !anchorsOf(file).includes(anchor))),
  );
  expect(broken).toEqual([]);
});
