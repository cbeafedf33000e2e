import ts from 'typescript';
import { expect, test } from 'vitest';
import { writeTest } from '../../src/recording/playwright/writeTest';
import { runSchema } from '../../src/store/runFormat';

const OPEN = { action: 'navigate', value: 'http://shop.test/' };
const PAY = { action: 'click', target: [{ role: 'button', name: 'Pay' }] };
const written = (...steps: object[]) => writeTest(runSchema.parse({ format: 'tiller-run', version: 1, steps }));

/** The names that the code uses, as opposed to what its strings and comments hold. */
function namesIn(code: string): string[] {
  expect(ts.transpileModule(code, { reportDiagnostics: true }).diagnostics, code).toEqual([]);
  const names: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) names.push(node.text);
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile('run.spec.ts', code, ts.ScriptTarget.Latest));
  return names;
}

test.each([
  "'); planted(); ('",
  '"); planted(); ("\'',
  '`${planted()}` \\',
  '\nplanted()//\u2028planted()//\rplanted()',
  '/; planted(); /[',
  '*/ planted() /* $& $`',
])('the text %j stays text wherever a run has it', (text) => {
  const target = [{ css: text, frame: true }, { role: 'row', hasText: text, exact: true }, { label: text }];
  const effects = {
    url: `http://shop.test/${text}`,
    download: text,
    checks: [{ target: [{ text: [text, { secret: 'NAME' }] }], is: 'text', value: text }],
  };
  const request = { method: text.slice(0, 30), url: `http://shop.test/${text}` };
  const { code } = written(
    {
      action: 'emulate',
      settings: { device: text, locale: text, origin: text, headers: [{ name: text, value: text }] },
    },
    { action: 'navigate', value: `http://shop.test/${text}` },
    ...['fill', 'type', 'select', 'upload', 'assert'].map((action) => ({ action, target, value: text, ...effects })),
    { ...PAY, requests: [{ ...request, status: 422 }] },
    { action: 'dialog', value: 'accept', promptText: text },
    { ...PAY, exceptions: [text], requests: [{ ...request, status: 500 }] },
    { action: 'wait', value: text },
    { action: 'fill', unreachable: true, value: text },
  );
  expect(namesIn(code)).not.toContain('planted');
});

test("texts that spell out the way into a frame are not taken for that frame's code", () => {
  const frame = { testId: ').getByText("', frame: true };
  const target = [{ testId: 'page.getByTestId(' }, { text: "').contentFrame()');planted();//" }];
  const { code } = written(OPEN, {
    action: 'click',
    target: [frame, ...PAY.target],
    checks: [{ target, is: 'visible' }],
  });
  expect(namesIn(code)).not.toContain('planted');
  expect(code).toContain("await frame.getByRole('button', { name: 'Pay' }).click();");
});

test('a refusal that made the page throw is told as a fault, and not as what is expected', () => {
  const requests = [{ method: 'POST', url: 'http://shop.test/orders', status: 422 }];
  expect(written(OPEN, { ...PAY, requests }).code).toContain('// This expects POST /orders to answer 422');
  const { code, remarks } = written(OPEN, { ...PAY, requests, exceptions: ['No'] }, { ...PAY, exceptions: ['No'] });
  expect(code).toContain('// When this was recorded, POST /orders answered 422.');
  expect(code).not.toContain('This expects');
  expect(remarks).toEqual(['It fails until the faults at steps 2, 3 are mended.']);
});

test('exceptions are watched for in every tab', () => {
  const { code } = written(OPEN, { ...PAY, opens: 't2' }, { ...PAY, tab: 't2', exceptions: ['No'] });
  expect(code).toContain("page.context().on('weberror'");
});

test('a secret in the address of a download is encoded', () => {
  const { code } = written({ ...OPEN, value: ['http://shop.test/?key=', { secret: 'KEY' }], download: 'a.csv' });
  expect(code).toContain("?key=${encodeURIComponent(secret('KEY'))}");
});
