import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TypedTexts } from '../../src/browser/control/typedTexts';
import { refOf, useAgent } from '../support/agent';
import { personAt } from './person';

const agent = useAgent();
const USER = 'ada.byron@mail.test';
const PASSWORD = 'p&ss "w0rd"/ü';
const LEAK = /byron|w0rd|YWRhLmJ5cm9u/i;

const call = async (tool: string, input: object = {}) => {
  const { body } = await agent.runtime.rest('POST', `/v1/tools/browser_${tool}`, input);
  return body;
};
/** A reply or an error with all its structured fields. */
const whole = async (tool: string, input?: object) => JSON.stringify(await call(tool, input));
const open = async (html: string) => (await call('navigate', { url: agent.site.page(html) })).text as string;

/** Opens a page, and lets a person type in it from its top left corner. Returns the agent's earlier snapshot. */
async function typeInto(html: string, keys: string) {
  const before = await open(`<style>body { margin: 0 } iframe { border: 0 }</style>${html}`);
  const person = personAt(agent.runtime);
  await person.takeOver();
  await person.click(10, 10);
  await person.type(keys);
  await person.handBack();
  return before;
}

describe('a page that does everything with what is typed', () => {
  let before: string;
  beforeAll(async () => {
    before = await typeInto(
      `<form onsubmit="send(); return false"><input id="user" aria-label="User" oninput="this.setAttribute('value', value)">
        <input id="password" type="password" aria-label="Password"><input id="pin" aria-label="PIN">
        <input aria-label="Amount" value="12"><button>Send</button></form><p id="echo"></p>
      <script>
        oninput = ({ target }) => console.log('So far', btoa(encodeURIComponent(target.value)));
        function send() {
          const fields = { user: user.value, password: password.value, pin: pin.value };
          const authorization = 'Basic ' + btoa(user.value + ':' + password.value);
          fetch('/login?' + new URLSearchParams(fields), { method: 'POST', body: JSON.stringify(fields), headers: { authorization } });
          history.replaceState(null, '', '?' + new URLSearchParams(fields));
          console.log(fields);
          echo.textContent = document.title = 'Hello ' + user.value.toUpperCase();
          localStorage.user = user.value;
          setTimeout(() => { throw Error('Wrong password ' + password.value) });
        }
      </script>`,
      `${USER}x\b\t${PASSWORD}\t739\n`,
    );
  });
  afterAll(() => call('session', { action: 'close' }));

  test('a ref from before cannot test a value', async () => {
    const steps = [{ action: 'assert', ref: refOf(before, 'PIN'), expect: 'value', value: '739' }];
    expect((await call('act', { steps })).error.code).toBe('forbidden');
  });

  test('the changes show which fields are filled, and no more', async () => {
    const reply = await call('snapshot', { mode: 'diff' });
    expect(reply.text).toMatch(/"User" \[e\d+\] filled by a person/);
    expect(reply.text).toMatch(/"PIN" \[e\d+\] filled by a person/);
    expect(reply.text).toContain('Hello [withheld]');
    expect(reply.url).toMatch(/\?user=\[withheld\]&password=\[withheld\]&\[withheld\]$/);
    expect(JSON.stringify(reply)).not.toMatch(LEAK);
    expect((await call('snapshot')).text).toMatch(/"Amount" \[e\d+\] = "12"/);
  });

  test.each([
    ['snapshot', { mode: 'reader' }],
    ['snapshot', { mode: 'interactive' }],
    ...['markdown', 'text', 'html', 'links', 'metadata', 'forms', 'data'].map((format) => [
      'extract',
      { format, fullPage: true },
    ]),
    ['evaluate', { expression: '[user.value, password.value, location.href, { [user.value]: 1 }]' }],
    ['storage', { action: 'get', kind: 'local' }],
    ['page', { action: 'list' }],
    ['session', { action: 'list' }],
  ] as [string, object][])('%s %j', async (tool, input) => {
    const reply = await whole(tool, input);
    expect(reply).toContain('[withheld]');
    expect(reply).not.toMatch(LEAK);
    expect(reply).not.toMatch(/[="]739\b/);
  });

  test('errors, searches and pages of a long reply give none of it away', async () => {
    expect(await whole('evaluate', { expression: 'throw Error(password.value)' })).toMatch(
      /script_error.*\[withheld\]/,
    );
    expect((await call('snapshot', { find: 'byr' })).matches).toBe(0);
    let page = await call('evaluate', { expression: 'password.value.repeat(40)', maxChars: 200 });
    expect(page.cursor).toBeDefined();
    for (; page.cursor; page = await call('evaluate', { cursor: page.cursor, maxChars: 200 })) {
      expect(page.result).not.toMatch(/ss|w0/);
    }
  });

  test('what was logged during the hold is withheld whole', async () => {
    const { tab } = personAt(agent.runtime);
    const post = tab.network.requests.after(0).find(({ method }) => method === 'POST')!;
    const [message] = tab.console.entries.after(0).filter(({ text }) => text.startsWith('So far'));
    expect((await call('inspect', { kind: 'request', id: post.id })).error.code).toBe('forbidden');
    expect((await call('inspect', { kind: 'console', id: message.id })).error.code).toBe('forbidden');
    for (const kind of ['network', 'console']) {
      const listing = await whole('inspect', { kind });
      expect(listing).toContain('Withheld, as a person held the tab');
      expect(listing).not.toMatch(/POST|So far/);
    }
  });

  test('what the page sends and logs later is masked', async () => {
    const reply = await whole('act', { steps: [{ action: 'click', ref: refOf(before, 'Send') }] });
    expect(reply).toContain('Wrong password [withheld]');
    const [{ id }] = (await call('inspect', { kind: 'network', method: 'POST' })).requests;
    const request = await call('inspect', { kind: 'request', id });
    expect(request.text).toMatch(/authorization: Basic \[withheld\]/i);
    expect(request.text).toContain('{"user":"[withheld]","password":"[withheld]"');
    expect([reply, JSON.stringify(request), await whole('inspect', { kind: 'console' })].join()).not.toMatch(LEAK);
  });

  test('a HAR file has it only if the person asks for credentials', async () => {
    const person = personAt(agent.runtime);
    const ids = person.tab.network.requests.after(0).map(({ id }) => id);
    const exported = async (withCredentials: boolean) =>
      JSON.stringify((await person.run('panel_har', { ids, withBodies: true, withCredentials })).data);
    expect(await exported(true)).toMatch(LEAK);
    const plain = await exported(false);
    expect(plain).toMatch(/a person held the tab[^]*\[withheld\]/);
    expect(plain).not.toMatch(LEAK);
  });

  test("Tiller's own log and the activity log have none of it", () => {
    const activity = JSON.stringify(agent.runtime.pipeline.activity.calls.after(0));
    expect(activity).toContain('browser_snapshot');
    expect(activity).not.toMatch(LEAK);
    expect(agent.runtime.logLines.join()).toContain('panel_input');
    expect(agent.runtime.logLines.join()).not.toMatch(LEAK);
  });
});

describe('wherever it is typed', () => {
  const FIELD = '<input aria-label="Name" style="position:absolute;left:0;top:0">';

  test.each([
    [
      'a frame of another site',
      'harbour1',
      () => `<iframe src="${agent.site.crossSite(agent.site.page(FIELD))}"></iframe>`,
    ],
    ['a closed shadow root', 'harbour2', () => `<div><template shadowrootmode="closed">${FIELD}</template></div>`],
    ['an editor', 'harbour3', () => '<div contenteditable role="textbox" aria-label="Name" style="height:40px"></div>'],
    ['a text area', 'harbour4\nharbour5', () => '<textarea aria-label="Name"></textarea>'],
    [
      'a field that its script fills',
      'harbour6',
      () => '<input aria-label="Name" onkeydown="value += event.key; return false">',
    ],
  ])('%s', async (_name, keys, html) => {
    await typeInto(html(), keys);
    const snapshot = await whole('snapshot');
    expect(snapshot).toContain('filled by a person');
    expect(snapshot + (await whole('extract', { format: 'html', fullPage: true }))).not.toContain('harbour');
  });

  test('a row of boxes, and the code that they make', async () => {
    const box = '<input maxlength="1" aria-label="Digit" oninput="nextSibling.focus(); code.textContent += value">';
    await typeInto(`${box.repeat(6)}<p id="code">Code `, '482913');
    const { content } = await call('snapshot');
    expect(content.match(/filled by a person/g)).toHaveLength(6);
    expect(content).toContain('Code [withheld]');
    expect(await whole('evaluate', { expression: 'Number(code.textContent.slice(-6))' })).not.toContain('482913');
    expect(await open('<input aria-label="Amount" value="4">')).toContain('= "4"');
  });

  test('a field that the page empties, and one on a page that comes during the hold', async () => {
    const next = agent.site.page(`${FIELD}<script>document.write(location.hash)</script>`);
    await open(
      `${FIELD}<script>onchange = ({ target }) => { location = '${next}#' + target.value; target.value = '' }</script>`,
    );
    const person = personAt(agent.runtime);
    await person.takeOver();
    await person.click(10, 10);
    await person.type('lantern1\n');
    await expect.poll(() => person.tab.url.startsWith(next) && person.tab.load.hasReached('load')).toBe(true);
    await expect
      .poll(async () => {
        await person.click(10, 10);
        return (await person.tab.cdp.send('Runtime.evaluate', { expression: 'document.activeElement.localName' }))
          .result.value;
      })
      .toBe('input');
    await person.paste('lantern2');
    await person.handBack();
    const snapshot = await whole('snapshot');
    expect(snapshot).toMatch(/filled by a person.*#\[withheld\]/);
    expect(snapshot).not.toContain('lantern');
  });

  test("a page's prompt", async () => {
    await open(`<button onclick="this.after(prompt())">Ask</button>`);
    await call('act', { steps: [{ action: 'click', text: 'Ask' }] });
    const person = personAt(agent.runtime);
    await person.takeOver();
    await person.run('panel_dialog', { accept: true, promptText: 'compass' });
    await person.handBack();
    await expect.poll(() => whole('snapshot')).toContain('[withheld]');
  });

  test('a picture is the same whatever was typed, and the field is uncovered afterwards', async () => {
    const frame = `<iframe src="${agent.site.crossSite(agent.site.page(FIELD))}"></iframe>`;
    const pictures = [];
    for (const keys of ['iiii\tllll', 'WWWWWW\tMMMMMM']) {
      await typeInto(
        `<input style="display:block;background:none !important">${frame}<button>Next</button>`,
        `${keys}\t`,
      );
      pictures.push((await call('capture', { format: 'png' })).image.base64);
    }
    expect(pictures[0] === pictures[1]).toBe(true);
    expect((await call('evaluate', { expression: 'document.getAnimations().length' })).value).toBe(0);
  });

  test('a PDF of the page leaves it out', async () => {
    await typeInto(`${FIELD}<p style="margin-top:60px">Receipt`, 'sextant');
    const pdf = Buffer.from((await call('capture', { format: 'pdf' })).base64, 'base64');
    const url = agent.site.route('/page.pdf', (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf),
    );
    // Read in a session that masks nothing.
    const text = await agent.call('browser_extract', { url });
    expect(text).toContain('Receipt');
    expect(text).not.toContain('sextant');
  });
});

describe('a password that the agent enters', () => {
  const LOGIN = `<form action="/sent"><input type="password" name="key" aria-label="Password"><button>Send</button>
    <button type="button" onclick="send(form.key.value)">Post</button></form>
    <script>function send(key) {
      console.log('Sending', key);
      const headers = { authorization: 'Basic ' + btoa('ada:' + key) };
      fetch('/posted', { method: 'POST', headers, body: JSON.stringify({ pad: 'x'.repeat(300), key }) });
    }</script>`;
  const enter = async (action: string, value: string, button: string) => {
    await call('session', { action: 'close' });
    await open(LOGIN);
    const steps = [
      { action, text: 'Password', value },
      { action: 'click', text: button },
    ];
    return whole('act', { steps });
  };

  test.each(['fill', 'type'])('by %s is masked in a body, a header and the console', async (action) => {
    await enter(action, PASSWORD, 'Post');
    const [{ id }] = (await call('inspect', { kind: 'network', method: 'POST' })).requests;
    const request = await call('inspect', { kind: 'request', id });
    expect(request.text).toContain('"key":"[withheld]"');
    expect(request.text).toMatch(/authorization: Basic \[withheld\]/i);
    expect(JSON.stringify(request)).not.toMatch(/w0rd|YWRhOn/);
    expect(await whole('inspect', { kind: 'console' })).toContain('Sending [withheld]');
    let paged = '';
    let page = await call('inspect', { kind: 'request', id, maxChars: 200 });
    for (; page.cursor; page = await call('inspect', { kind: 'request', cursor: page.cursor, maxChars: 200 })) {
      paged += page.content;
    }
    expect(paged + page.content).toContain('"key":"[withheld]"');
  });

  test('is masked in an address, in every reply', async () => {
    const acted = await enter('fill', PASSWORD, 'Send');
    for (const reply of [acted, await whole('inspect', { kind: 'network' }), await whole('page', { action: 'list' })]) {
      expect(reply).toContain('/sent?key=[withheld]');
      expect(reply).not.toMatch(LEAK);
    }
  });

  test("leaves the page's own words alone", async () => {
    await enter('fill', 'password', 'Post');
    expect((await call('snapshot')).text).toMatch(/textbox "Password" \[e\d+\] password filled/);
  });
});

describe('masking', () => {
  const mask = (typed: string, text: string) => {
    const texts = new TypedTexts();
    texts.record('entry', [typed]);
    return texts.mask(text);
  };

  test.each([
    ['a b&ü', 'x=a+b%26%C3%BC&y', 'x=[withheld]&y'],
    ['a@b.test', 'to=%2F%3Fu%3Da%2540b.test', 'to=%2F%3Fu%3D[withheld]'],
    ['a"<ü>', 'a\\"\\u003c\\u00fc> a&quot;&lt;&#252;&gt;', '[withheld] [withheld]'],
    ['4242 4242', '42424242, 4242-4242', '[withheld], [withheld]'],
    ['correct horse', 'It is correct h…', 'It is [withheld]…'],
    ['.*(a|b)', 'a .*(a|b)', 'a [withheld]'],
    ['cart', 'A cart, a carton', 'A [withheld], a carton'],
    ['page', '<untrusted-page>page</untrusted-page>', '<untrusted-page>[withheld]</untrusted-page>'],
    ['the', 'the end', 'the end'],
    ['long '.repeat(100).trim(), `(${'long '.repeat(100).trim()})`, expect.not.stringContaining('long')],
    [`${'a'.repeat(120)}xyz`, `${'a'.repeat(120)}xyz xyz`, '[withheld][withheld] xyz'],
  ])('case %#', (typed, text, masked) => {
    expect(mask(typed, text)).toEqual(masked);
  });
});
