import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';

const agent = useAgent();
const withButton = (script: string, more = '') =>
  `<p id=out>Ready</p><button id=b>Go</button>${more}<script>b.onclick = async () => { ${script} }</script>`;
const clickGo = async (script: string, more?: string) => {
  await agent.open(withButton(script, more));
  return agent.act({ action: 'click', text: 'Go' });
};

describe("an action's reply", () => {
  test('holds the changed lines and no others', async () => {
    expect(await clickGo(`out.textContent = 'Saved'`)).toBe(
      'Done.\n<untrusted-page>\n- Ready\n+ Saved\n</untrusted-page>',
    );
  });

  test('says so if nothing changed', async () => {
    expect(await clickGo('')).toBe('Done.\nNothing on the page changed.');
  });

  test('waits for a chain of requests that the action began', async () => {
    const slow = agent.site.route('/slow', (_request, response) => void setTimeout(() => response.end('Loaded'), 200));
    const script = `out.textContent = 'Working'; await fetch('${slow}'); out.textContent = await (await fetch('${slow}')).text()`;
    expect(await clickGo(script)).toContain('+ Loaded');
  });

  test.each(['no-store', 'max-age=0'])('waits for a body that follows its headers late (%s)', async (caching) => {
    const late = agent.site.route('/late', (_request, response) => {
      response.writeHead(200, { 'cache-control': caching, 'content-type': 'application/json' }).flushHeaders();
      setTimeout(() => response.end('"Arrived"'), 400);
    });
    expect(await clickGo(`out.textContent = await (await fetch('${late}')).json()`)).toContain('+ Arrived');
  });

  test('names a request that has no answer yet', async () => {
    agent.site.route('/silent', () => undefined);
    expect(await clickGo(`fetch('/silent')`)).toContain('! No answer yet: GET /silent');
  });

  test('names an exception and a failed request', async () => {
    const reply = await clickGo(`await fetch('/missing', { method: 'POST' }); throw new TypeError('No basket')`);
    expect(reply).toContain('! Exception: "TypeError: No basket"');
    expect(reply).toContain('! Request failed: POST /missing: HTTP 404');
    expect(await agent.snapshot()).not.toContain('!');
  });

  test('counts a flood of exceptions', async () => {
    const reply = await clickGo(`for (let i = 0; i < 50; i++) reportError(new Error('No. ' + i))`);
    expect(reply).toContain('! and 45 more exceptions');
  });

  test('gives the new page after a navigation', async () => {
    const next = agent.site.page('<title>Receipt</title><h1>Thank you</h1>');
    const reply = await clickGo(`location = '${next}'`);
    expect(reply).toBe(
      `Done.\nNavigated.\n<untrusted-page url="${next}" title="Receipt">\n# Thank you\n</untrusted-page>`,
    );
  });

  test('gives the new address and the changes after a route change', async () => {
    const reply = await clickGo(`history.pushState(0, '', '/basket'); out.textContent = 'Basket'`);
    expect(reply).toMatch(/Navigated\.\n<untrusted-page url=".*\/basket">\n- Ready\n\+ Basket\n/);
  });

  test('says why policy refused where a link led', async () => {
    expect(await clickGo(`location = '${agent.runtime.origin}/health'`)).toContain('! blocked_by_policy: ');
  });

  test.each([
    ['', 0],
    ['target=_blank', 0],
    ['target=_blank', 150],
  ])('names a download and where it is (%s, after %i ms)', async (target, delayMs) => {
    const file = agent.site.route('/report', (_request, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment; filename="report.csv"' });
      setTimeout(() => response.end('a,b'), delayMs);
    });
    await agent.open(`<a href="${file}" ${target}>Get</a>`);
    const reply = await agent.act({ action: 'click', text: 'Get' });
    const path = /! Downloaded "report.csv" \(3 bytes\) to (.*)/.exec(reply)?.[1] ?? reply;
    expect(await readFile(path, 'utf8')).toBe('a,b');
  });

  test('holds what changed between two calls', async () => {
    await agent.open(withButton(''));
    await agent.runtime.sessions.all[0].tabs[0].cdp.send('Runtime.evaluate', {
      expression: `out.textContent = 'Meanwhile'`,
    });
    expect(await agent.act({ action: 'click', text: 'Go' })).toContain('+ Meanwhile');
  });
});

describe('a dialog', () => {
  test.each([
    ['accept', 'true'],
    ['dismiss', 'false'],
  ])('is named, and the next call can %s it', async (value, answer) => {
    expect(await clickGo(`out.textContent = confirm('Erase all?')`)).toContain('! Dialog (confirm): "Erase all?"');
    expect(await agent.snapshot()).toContain('! Dialog (confirm)');
    await expect(agent.act({ action: 'click', text: 'Go' })).rejects.toThrow(/^dialog_open/);
    expect(await agent.act({ action: 'dialog', value })).toContain(`+ ${answer}`);
  });

  test('takes the text for a prompt, in the same batch', async () => {
    await agent.open(withButton(`setTimeout(() => out.textContent = prompt('Name?', 'Draft'), 50)`));
    const steps = [
      { action: 'click', text: 'Go' },
      { action: 'dialog', value: 'accept' },
    ];
    expect(await agent.call('browser_act', { steps, promptText: 'Final' })).toContain('+ Final');
  });

  test('that follows another is named in turn', async () => {
    await clickGo(`alert('One'); alert('Two'); out.textContent = 'Over'`);
    expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('"Two"');
    expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('+ Over');
  });

  test('that opens as the page loads is named', async () => {
    expect(await agent.open(`<script>alert('Welcome')</script><h1>Shop</h1>`)).toContain('! Dialog (alert): "Welcome"');
    expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('# Shop');
  });

  test('in a cross-site frame is named', async () => {
    const frame = agent.site.crossSite(agent.site.page(withButton(`out.textContent = confirm('Pay?')`)));
    await agent.open(`<iframe src="${frame}"></iframe>`);
    expect(await agent.act({ action: 'click', text: 'Go' })).toContain('"Pay?"');
    expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('+ true');
  });

  test('that guards a page against leaving can keep it, or let it go', async () => {
    await clickGo(`onbeforeunload = (e) => e.preventDefault()`);
    expect(await agent.open('<h1>Next</h1>')).toContain('! Dialog (beforeunload)');
    await agent.act({ action: 'dialog', value: 'dismiss' });
    expect(await agent.snapshot()).toContain('Ready');
    await agent.open('<h1>Next</h1>');
    expect(await agent.act({ action: 'dialog', value: 'accept' })).toContain('# Next');
  });

  test('is dismissed by navigating away', async () => {
    await clickGo(`confirm('Stay?')`);
    expect(pageText(await agent.open('<h1>Next</h1>'))).toBe('# Next');
  });
});

describe('a batch', () => {
  test('stops at the first failure, names the step and tells what had changed', async () => {
    await agent.open(withButton(`out.append('!')`));
    const go = { action: 'click', text: 'Go' };
    const batch = agent.act(go, { action: 'click', text: 'Nowhere' }, go);
    await expect(batch).rejects.toThrow(/^not_found: Step 2 of 3 \(click\): [^]*\+ Ready!\n/);
    expect(await agent.snapshot()).not.toContain('Ready!!');
  });

  test('can be cancelled, after which no step runs', async () => {
    await agent.open(withButton(`out.textContent = 'Pressed'`));
    const cancel = new AbortController();
    const steps = [
      { action: 'wait', value: 'Never' },
      { action: 'click', text: 'Go' },
    ];
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(
      agent.client.callTool({ name: 'browser_act', arguments: { steps } }, undefined, options),
    ).rejects.toThrow();
    expect(await agent.snapshot()).toContain('Ready');
  });

  test('with a bad step does nothing, and names the field', async () => {
    await agent.open(withButton(`out.textContent = 'Pressed'`));
    await expect(agent.act({ action: 'click', text: 'Go' }, { action: 'tap' })).rejects.toThrow(
      /^invalid_input: .*steps\[1\]\.action/,
    );
    expect(await agent.snapshot()).toContain('Ready');
  });

  test('goes on across a navigation', async () => {
    await agent.open(`<a href="${agent.site.page(withButton(`out.textContent = 'Pressed'`))}">Next</a>`);
    expect(await agent.act({ action: 'click', text: 'Next' }, { action: 'click', text: 'Go' })).toContain('Pressed');
  });
});

describe('wait and assert', () => {
  const LATER = `setTimeout(() => { out.textContent = 'Finished'; f.value = 'new'; spin.hidden = true; tip.hidden = false; location.hash = 'end'; }, 500)`;
  const MORE = '<input id=f aria-label=Code value=old><button id=spin>Busy</button><p id=tip hidden>Tip</p>';
  const expectations: [string, (snapshot: string) => Record<string, unknown>][] = [
    ['text', () => ({ value: 'finished' })],
    ['visibility', () => ({ text: 'Tip', expect: 'visible' })],
    ['a value', (snapshot) => ({ ref: refOf(snapshot, 'Code'), expect: 'value', value: 'new' })],
    ['a URL', () => ({ expect: 'url', value: '#end' })],
    ['text that goes', () => ({ expect: 'gone', value: 'Ready' })],
    ['an element that goes', (snapshot) => ({ expect: 'gone', ref: refOf(snapshot, 'Busy') })],
  ];

  test.each(expectations)('cover %s', async (_kind, stepFor) => {
    const step = stepFor(await agent.open(withButton(LATER, MORE)));
    await expect(agent.act({ action: 'assert', ...step })).rejects.toThrow(/^assertion_failed/);
    await expect(agent.act({ action: 'wait', timeoutMs: 50, ...step })).rejects.toThrow(/^timeout/);
    const reply = await agent.act(
      { action: 'click', text: 'Go' },
      { action: 'wait', timeoutMs: 2 ** 31, ...step },
      { action: 'assert', ...step },
    );
    expect(reply).toContain('+ Finished');
  });

  test('hidden text does not count', async () => {
    await agent.open('<p style="opacity:0">Finished');
    await expect(agent.act({ action: 'assert', value: 'Finished' })).rejects.toThrow(/^assertion_failed/);
  });
});
