import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runs } from '../properties/check';
import { startTestRuntime, type TestRuntime } from '../support/runtime';
import { CALLER, crawlTool, siteOf } from './crawling';

let runtime: TestRuntime;
beforeAll(async () => void (runtime = await startTestRuntime()));
afterAll(() => runtime.close());
const { crawl } = crawlTool(() => runtime);

const within = (openings: string[], content: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...openings), content).map(([tag, inner]) => `<${tag}>${inner}</${tag.split(' ')[0]}>`);
const several = (part: fc.Arbitrary<string>, gap = '') =>
  fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(gap));

const phraseOf = (words: string[]) => {
  const word = fc.constantFrom(...words);
  return fc.oneof(word, within(['em', 'b', 'code', 'span', 'a href="/to"', 's'], word));
};
const WORDS = ['word', 'two words', 'a_b', '2 * 3', '[1]', '&lt;i&gt;', 'a | b'];
// In the middle of a line, the two may differ in whether they escape these, and both are right.
const opening = phraseOf([...WORDS, '1. one', '# no']);
const line = fc.tuple(opening, fc.array(phraseOf(WORDS), { maxLength: 2 })).map((parts) => parts.flat().join(' '));
const code = within(
  ['pre', 'pre class="language-js"'],
  fc.constantFrom('a()\n\n  b()', '<span>x</span> = 1', '```\ny'),
);
const linesOfCode = within(['code style="display: block"', 'samp'], within(['div', 'p'], fc.constant('rm *.txt [a]')));
const indented = within(['div', 'p'], fc.constantFrom('&emsp;# no', '&#x3000;1. one'));
const { blocks } = fc.letrec<{ block: string; blocks: string }>((tie) => {
  const content = fc.oneof(
    line,
    tie('blocks'),
    fc.tuple(line, tie('block')).map((parts) => parts.join('')),
  );
  const wrappers = ['div', 'div class="highlight-python"', 'div role="note"', 'section', 'blockquote'];
  return {
    blocks: several(tie('block'), '\n'),
    block: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(within(['p', 'h2', 'h3', 'span style="display: block"'], line), code),
      within(
        ['div'],
        fc.oneof(
          linesOfCode,
          indented.map((text) => `<p>word</p>${text}`),
        ),
      ),
      within(wrappers, content),
      within(['ul', 'ol', 'ol start="9"'], several(within(['li'], content), '\n')),
      within(
        ['dl'],
        fc.tuple(within(['dt'], line), within(['dd'], content)).map((parts) => parts.join('\n')),
      ),
      several(within(['td'], fc.oneof(line, code))).map((cells) => `<table><tr><th>A<th>B<th>C<tr>${cells}</table>`),
    ),
  };
});

test('a crawl, which writes plain blocks by itself, gives the Markdown that browser_extract does', async () => {
  const samples = fc.sample(blocks, runs(150));
  const site = await siteOf({});
  const url = site.serve('/', `<!doctype html><main>${samples.join('<hr>')}</main>`);
  await runtime.pipeline.run(CALLER, 'browser_navigate', { url });
  const { data } = await runtime.pipeline.run(CALLER, 'browser_extract', { fullPage: true, maxChars: 1_000_000 });
  const crawled = (await crawl(url, { maxDepth: 0 })).textOf('/');
  const bySample = (markdown) => markdown.split('\n\n---\n\n').map((text, index) => ({ html: samples[index], text }));
  expect(bySample(crawled)).toHaveLength(samples.length);
  expect(bySample(crawled)).toEqual(bySample(data?.markdown));
});
