import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const PROJECT = join(import.meta.dirname, '../..');
export const read = (page: string) => readFileSync(join(PROJECT, page), 'utf8');

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)];
export const TEXTS = PAGES.filter((page) => page.endsWith('.md')).map((page) => [page, read(page)]);

/** Each shell block's lines, without their comments. */
const ALL_BLOCKS = TEXTS.flatMap(([, text]) => [...text.matchAll(/^```sh\n([^]*?)\n```/gm)]).map(([, block]) =>
  block
    .replaceAll('\\\n', '')
    .split('\n')
    .map((line) => line.replace(/\s+# .*/, '')),
);

const VARIABLES = /^(\w+=(\$\(.*?\)|\S+) )*/;
const starts = (line: string, start: RegExp) => line.replace(VARIABLES, '').search(start) === 0;

export const linesThatStart = (start: RegExp) => [...new Set(ALL_BLOCKS.flat().filter((line) => starts(line, start)))];

/** The first of them is what runs the tests. The others are run in a copy of the project, by package/install.test.ts. */
export const NPM_LINES = {
  test: 'npm test',
  start: 'npm start',
  package: 'npm run package',
  pack: 'npm pack',
  install: 'npm install --global ./tiller-*.tgz',
  allTasks: 'npm run eval',
  someTasks: 'npm run eval -- quill --verbose',
};

const BLOCKS = ALL_BLOCKS.map((block) => block.filter((line) => starts(line, /(tiller|curl) /)));

const needsOwnSetUp = (block: string[]) =>
  block.some((line) => /tiller (serve|secret|bridge|exec|token revoke oauth)/.test(line));

/** Blocks that start a server or need a part of their own. */
export const SET_UP_BLOCKS = BLOCKS.filter(needsOwnSetUp);
/** All other lines, which one running server can answer. */
export const PLAIN_LINES = BLOCKS.filter((block) => !needsOwnSetUp(block)).flat();

/** These options take an address that is written down, and never asked. */
const ONLY_NAMED = /--(public-url|base-url|origin) \S+/g;

/** Refuses a line with a new host in it, which a test would otherwise contact. */
export function requireLoopback(line: string) {
  const [foreign] = /\b(https?|wss?):\/\/(?!127\.0\.0\.1:)\S+/.exec(line.replace(ONLY_NAMED, '')) ?? [];
  if (foreign) throw new Error(`Give ${foreign} a stand-in on loopback.`);
  return line;
}
