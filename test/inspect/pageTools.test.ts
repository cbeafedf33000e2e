import { describe, expect, test } from 'vitest';
import { pageText, useAgent } from '../support/agent';
import { withOptions } from '../support/withOptions';

const tool = (name: string, execute: string, more = '') =>
  `Page<script>document.modelContext.registerTool({ name: '${name}', description: 'Does ${name}', execute: ${execute}, ${more} })</script>`;

describe('when turned on', () => {
  const agent = useAgent({ pageTools: true });
  const tools = (input = {}) => agent.call('browser_page_tools', input);

  test('lists and calls the tools of the current page', async () => {
    await agent.open(
      tool(
        'add',
        '({ a, b }) => ({ sum: a + b })',
        `inputSchema: { type: 'object', required: ['a'] }, annotations: { readOnlyHint: true }`,
      ) + tool('greet', `async ({ who }) => ({ content: [{ type: 'text', text: 'Hello ' + who }] })`),
    );
    expect(pageText(await tools())).toBe(
      'add (readOnly): Does add\n  input: {"type":"object","required":["a"]}\ngreet: Does greet',
    );
    expect(pageText(await tools({ name: 'add', input: '{"a":1,"b":2}' }))).toBe('{"sum":3}');
    expect(pageText(await tools({ name: 'greet', input: { who: 'you' } }))).toBe('Hello you');
    await expect(tools({ name: 'add', input: '[1]' })).rejects.toThrow('input is a JSON object');
    await agent.open('Plain');
    expect(await tools()).toBe('The page offers no tools.');
    await expect(tools({ name: 'add' })).rejects.toThrow(/^not_found/);
  });

  test('follows tools as they come and go, on another site too', async () => {
    const page = agent.site.page(`Page<script>const gone = new AbortController();
      document.modelContext.registerTool({ name: 'brief', description: 'd', execute() {} }, { signal: gone.signal })</script>`);
    await agent.call('browser_navigate', { url: agent.site.crossSite(page) });
    expect(await tools()).toContain('brief');
    await agent.call('browser_evaluate', { expression: 'gone.abort()' });
    await expect.poll(tools).toBe('The page offers no tools.');
  });

  test('calls a tool that a form declares', async () => {
    await agent.open(`<form toolname="find" tooldescription="Finds" toolautosubmit
      onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('Found ' + this.q.value))"><input name="q"><button>Go</button></form>`);
    expect(await tools()).toMatch(/find.*: Finds\n.*"q"/);
    expect(await tools({ name: 'find', input: { q: 'tea' } })).toContain('Found tea');
  });

  test("tells frames' tools from the page's", async () => {
    const frame = agent.site.crossSite(agent.site.page(tool('where', '() => "remote"')));
    const near = agent.site.page(tool('near', '() => "near"'));
    const url = agent.site.page(
      `<iframe allow="tools" src="${frame}"></iframe><iframe src="${near}"></iframe>${tool('where', '() => "top"')}`,
    );
    await agent.call('browser_navigate', { url, waitUntil: 'load' });
    await expect.poll(tools).toContain('where#2 (inFrame)');
    expect(pageText(await tools({ name: 'where' }))).toBe('top');
    expect(pageText(await tools({ name: 'where#2' }))).toBe('remote');
    expect(pageText(await tools({ name: 'near' }))).toBe('near');
  });

  test('reports a tool that throws, never answers or opens a dialog', async () => {
    await agent.open(
      tool('fail', '() => { throw new Error("Sold out") }') +
        tool('hang', '() => new Promise(() => {})') +
        tool('ask', '() => confirm("Buy?")'),
    );
    await expect(tools({ name: 'fail' })).rejects.toThrow(/^script_error.*\n<untrusted-page>\n.*Sold out/);
    const restore = withOptions(agent.runtime, { scriptTimeoutMs: 500 });
    await expect(tools({ name: 'hang' })).rejects.toThrow(/^timeout/);
    restore();
    expect(await tools({ name: 'ask' })).toContain('Dialog (confirm): "Buy?"');
    await agent.act({ action: 'dialog', value: 'dismiss' });
  });
});

describe('by default', () => {
  const agent = useAgent();

  test('is refused, and pages do not see the API', async () => {
    await agent.open('<script>document.write(typeof document.modelContext)</script>');
    expect(await agent.snapshot()).toContain('undefined');
    await expect(agent.call('browser_page_tools')).rejects.toThrow(/^forbidden.*--page-tools/);
  });
});
