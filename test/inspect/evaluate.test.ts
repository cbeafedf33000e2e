import { beforeAll, describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const evaluate = (expression: string, more = {}) => agent.call('browser_evaluate', { expression, ...more });
const valueOf = async (expression: string, more = {}) => pageText(await evaluate(expression, more));

describe('on a plain page', () => {
  beforeAll(() =>
    agent.open('<title>Shop</title><p id="a" class="b">Hello <b>you</b></p><script>let total = 7</script>'),
  );

  test.each([
    ['total + 1', '8'],
    ['{ a: 1, b: [true, null] }', '{"a":1,"b":[true,null]}'],
    ['document.title; // the title', '"Shop"'],
    ['() => document.title', '"Shop"'],
    ['async function () { return await 3 };', '3'],
    ['function named() { return 4 }', '4'],
    ['(() => 5)()', '5'],
    ['const total = await Promise.resolve(2)\ntotal * 3', '6'],
    ['for (const n of [1, 2]) if (n > 1) return n', '2'],
    ['const a = 1; ({ a })', '{"a":1}'],
    ['let unused = 1', 'undefined'],
  ])('runs %s', async (code, shown) => expect(await valueOf(code)).toBe(shown));

  test.each([
    [
      '[undefined, NaN, -0, -Infinity, 10n ** 20n, Symbol("s")]',
      '[undefined,NaN,-0,-Infinity,100000000000000000000n,Symbol(s)]',
    ],
    ['["1", "a\\n\\"b\\"", "\\ud800", "😀"]', '["1","a\\n\\"b\\"","\\ud800","😀"]'],
    ['new Map([["a", new Set([1])], [{}, 2]])', 'Map {"a" => Set [1], {} => 2}'],
    ['const a = { n: 1 }, b = {}; a.self = a; a.twice = [b, b]; a', '{"n":1,"self":[Circular],"twice":[{},{}]}'],
    ['Object.assign(new TypeError("no", { cause: 1 }), { code: 7 })', 'TypeError("no") {"code":7,"cause":1}'],
    [
      '[new Date(0), new Date(NaN), /a/g, Math.max]',
      '[Date("1970-01-01T00:00:00.000Z"),Date("invalid"),/a/g,[Function max]]',
    ],
    ['new (class Cart { items = new Uint8Array([1, 2]) })', 'Cart {"items":Uint8Array [1,2]}'],
    ['document.querySelectorAll("p")', 'NodeList [<p id="a" class="b">Hello you</p>]'],
    ['document.querySelector("p").firstChild', '#text "Hello "'],
    ['new DOMPoint(1, 2)', 'DOMPoint {"x":1,"y":2,"z":0,"w":1}'],
    ['({ get bad() { throw new Error("x") }, good: 1 })', '{"bad":[Unreadable: Error: x],"good":1}'],
    ['(function* () { for (;;) yield 1 })()', '[Generator]'],
  ])('shows %s', async (code, shown) => expect(await valueOf(code)).toBe(shown));

  test('leaves no variable in the page', async () => {
    await evaluate('var mine = 1');
    expect(await valueOf('[typeof mine, typeof errands, typeof element]')).toBe(
      '["undefined","undefined","undefined"]',
    );
  });

  test.each([
    ['missing.x', 'ReferenceError: missing is not defined'],
    ['await Promise.reject(new RangeError("late"))', 'RangeError: late'],
    ['throw "plain"', 'plain'],
    ['throw { code: 7 }', '{code: 7}'],
    ['1 +* 2', 'SyntaxError'],
  ])('reports what %s throws, as page text', async (code, message) => {
    await expect(evaluate(code)).rejects.toThrow(`script_error: The script threw:\n<untrusted-page>\n${message}`);
  });

  test('pages a long result without losing a character, and refuses one past the limit', async () => {
    let reply = await evaluate('Array.from({ length: 900 }, (_, n) => n)', { maxChars: 1000 });
    let whole = pageText(reply);
    for (let cursor; (cursor = /cursor "(.+)"/.exec(reply)?.[1]); whole += pageText(reply)) {
      reply = await agent.call('browser_evaluate', { cursor, maxChars: 1000 });
      expect(reply.length).toBeLessThanOrEqual(1000);
    }
    expect(JSON.parse(whole)).toEqual(Array.from({ length: 900 }, (_, n) => n));
    await expect(evaluate('new Array(1e9)')).rejects.toThrow(/^too_large/);
  });

  test.each(['while (true) {}', 'await new Promise((go) => setTimeout(go)); for (;;) {}', 'for (;;) await 0'])(
    'stops %s and leaves the tab working',
    async (code) => {
      await expect(evaluate(code, { timeoutMs: 500 })).rejects.toThrow(/^timeout.*was stopped/);
      expect(await valueOf('total')).toBe('7');
      expect(await agent.snapshot()).toContain('Hello');
    },
  );

  test('gives up on a promise that never settles', async () => {
    await expect(evaluate('new Promise(() => {})', { timeoutMs: 200 })).rejects.toThrow(/^timeout/);
    expect(await valueOf('total')).toBe('7');
  });

  test('stops a loop whose call is cancelled', async () => {
    const cancel = new AbortController();
    const started = agent.site.route('/started', (_request, response) => void (response.end(), cancel.abort()));
    const expression = `fetch("${started}"); for (;;) {}`;
    const call = agent.client.callTool({ name: 'browser_evaluate', arguments: { expression } }, undefined, cancel);
    await expect(call).rejects.toThrow();
    // Asked past the tool, whose own time limit would stop the loop too.
    const { cdp } = agent.runtime.sessions.all[0].tabs[0];
    await expect
      .poll(() => cdp.send('Runtime.evaluate', { expression: 'total' }))
      .toMatchObject({ result: { value: 7 } });
  });

  test('tells of a dialog instead of hanging, and the script goes on once it is answered', async () => {
    expect(await evaluate('window.answer = confirm("Sure?")')).toMatch(
      /A dialog holds[^]*Dialog \(confirm\): "Sure\?"/,
    );
    await expect(evaluate('1')).rejects.toThrow(/^dialog_open/);
    await agent.act({ action: 'dialog', value: 'accept' });
    expect(await valueOf('answer')).toBe('true');
  });

  test('tells of a navigation that cuts the script short', async () => {
    const next = agent.site.page('Next');
    expect(await evaluate(`location = "${next}"; await new Promise(() => {})`)).toContain('The page navigated');
  });
});

test('runs on a ref, in the frame and world of its element', async () => {
  const frame = agent.site.crossSite(agent.site.page('<button>Inner</button><script>window.where = "frame"</script>'));
  await agent.open(`<button>Outer</button><iframe src="${frame}"></iframe><script>window.where = "top"</script>`);
  await agent.act({ action: 'wait', value: 'Inner' });
  const snapshot = await agent.snapshot();
  const [outer, inner] = [refOf(snapshot, 'Outer'), refOf(snapshot, 'Inner')];
  expect(await valueOf('(el) => [el.textContent, where]', { ref: outer })).toBe('["Outer","top"]');
  expect(await valueOf('await 0; [element.textContent, this.localName, where]', { ref: inner })).toBe(
    '["Inner","button","frame"]',
  );
  await expect(evaluate('for (;;) {}', { ref: inner, timeoutMs: 300 })).rejects.toThrow('was stopped');
  await evaluate('element.remove()', { ref: inner });
  await expect(evaluate('1', { ref: inner })).rejects.toThrow(/^stale_ref/);
});

test('runs on a ref in a frame of the same origin, and sees its values from outside', async () => {
  await agent.open(
    '<iframe srcdoc="<button>Inner</button><script>window.data = [new Map([[1, 2]])]</script>"></iframe>',
  );
  await agent.act({ action: 'wait', value: 'Inner' });
  expect(await valueOf('data', { ref: refOf(await agent.snapshot(), 'Inner') })).toBe('[Map {1 => 2}]');
  expect(await valueOf('frames[0].data')).toBe('[Map {1 => 2}]');
});

test('works under a strict CSP, and among replaced built-ins', async () => {
  await agent.open('<p>Strict</p>', { 'content-security-policy': "default-src 'none'" });
  expect(await valueOf('document.body.innerText')).toBe('"Strict"');
  await agent.open(`Page<script>Array.prototype.toJSON = JSON.stringify = Array.prototype.map = Array.prototype.push = () => 'no';
    Object.defineProperty = Promise = null</script>`);
  expect(await valueOf('({ a: [1, "b"] })')).toBe('{"a":[1,"b"]}');
});

test('gives programs the value itself', async () => {
  await agent.open('Plain');
  const input = { session: agent.runtime.sessions.all[0].id, expression: '({ a: [1] })' };
  const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_evaluate', input);
  expect(body).toMatchObject({ value: { a: [1] }, untrustedContent: true });
});
