import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeEach, describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/commands/registry';
import { toolListing } from '../../src/faces/mcp/toolListing';
import { refOf, useAgent } from '../support/agent';
import { withOptions } from '../support/withOptions';
import { personAt } from './person';

const agent = useAgent();
const challenge = (action: string, input: object = {}) => agent.call('browser_challenge', { action, ...input });

// Every address is on the test's own server, with the path that the vendor uses.
const frame = (path: string, style = '') => `<iframe src="${path}" width="304" height="78" style="${style}"></iframe>`;
const recaptcha = (
  token = '',
) => `<div class="g-recaptcha"><div>${frame('/recaptcha/api2/anchor?k=1&size=normal')}</div>
  <textarea name="g-recaptcha-response" hidden>${token}</textarea></div>`;
const puzzle = (style: string) =>
  `<div style="position:absolute;${style}">${frame('/recaptcha/api2/bframe?k=1')}</div>`;
const turnstile = (height: number, token = '') => `<div class="cf-turnstile"><div>
  <template shadowrootmode="closed"><div style="height:${height}px"></div></template>
  <input type="hidden" name="cf-turnstile-response" value="${token}"></div></div>`;
const BADGE = `<div class="grecaptcha-badge">${frame('/recaptcha/api2/anchor?k=1&size=invisible')}
  <textarea name="g-recaptcha-response" hidden></textarea></div>${puzzle('top:-10000px;visibility:hidden')}`;
const CLOUDFLARE = `<title>Just a moment...</title><h1>shop.test</h1>
  <script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>`;
const PROSE = '<p>The tide turned at noon, and the boats came in one after another with their catch.</p>';
const ARTICLE = PROSE.repeat(30);
const FORM = '<form><input aria-label="User"><input type="password" aria-label="Password"><button>Go</button></form>';

const WALLS = [
  ['cloudflare', CLOUDFLARE],
  ['turnstile', `<form>${turnstile(65)}</form>`],
  ['recaptcha', FORM + recaptcha()],
  ['recaptcha', ARTICLE + BADGE + puzzle('top:10px')],
  [
    'hcaptcha',
    `<div>${frame('/hcaptcha.html#frame=checkbox&id=1')}<textarea name="h-captcha-response" hidden></textarea>`,
  ],
  ['google', `<form id="captcha-form" action="index">${recaptcha()}</form>Our systems have detected unusual traffic`],
  [
    'duckduckgo',
    '<form id="challenge-form"><div class="anomaly-modal__modal">Select all squares with a duck</div></form>',
  ],
  ['unknown', '<h1>Making sure you’re not a bot!</h1>'],
  ['unknown', '<h1>Zugriff gesperrt</h1><div id="px-captcha" style="height:60px"></div>'],
  ['unknown', '<img src="/picture" alt=""><input name="field-captcha">'],
  ['login', `<nav>${ARTICLE}</nav><h1>Anmelden</h1>${FORM}<footer>${ARTICLE}</footer>`],
  ['login', `<header><h1>Sign in</h1>${FORM}</header>`],
  ['login', FORM + BADGE],
  ['login', FORM + recaptcha('token')],
  ['login', '<h1>Sign in</h1><input type="email" autocomplete="username"><button>Next</button>'],
  ['login', `${ARTICLE}<dialog id="d">${FORM}</dialog><script>d.showModal()</script>`],
  ['login', `<div><template shadowrootmode="open">${FORM}</template></div>`],
  ['login', `<iframe width="500" height="400" srcdoc='${FORM}'></iframe>`],
  ['one_time_code', '<input autocomplete="one-time-code">'],
  ['one_time_code', '<label>Verification code <input></label>'],
  ['one_time_code', '<input maxlength="1">'.repeat(6)],
];

const ORDINARY = [
  ['an article about CAPTCHAs', `<title>Are you a robot?</title><h1>Verify you are human</h1>${ARTICLE}`],
  ['a short post about them', '<article><h1>Are you a robot?</h1><img src="/captcha.png" alt="A CAPTCHA"></article>'],
  ["a vendor's markup shown as code", '<pre>&lt;form id="captcha-form" action="index"&gt; g-recaptcha</pre>'],
  ['an invisible reCAPTCHA badge', `<h1>Contact</h1><input aria-label="Name">${BADGE}`],
  ['an invisible hCaptcha', frame('/hcaptcha.html#frame=checkbox-invisible')],
  ['a Turnstile that asks nothing', `<h1>Contact</h1>${turnstile(0)}`],
  ['a passed Turnstile', `<h1>Verify you are human</h1>${turnstile(65, 'token')}`],
  ['a page behind Cloudflare', '<h1>Shop</h1><script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'],
  ['a login box beside an article', FORM + ARTICLE],
  [
    'a login box in a corner',
    `<div style="position:absolute;top:0;right:0;width:200px">${FORM}</div>${PROSE.repeat(4)}`,
  ],
  ['a login box in the header of a short page', `<header>${FORM}</header><h1>Gallery</h1>`],
  ['a login box in the header of a page of prose', `<header>${FORM}</header><h1>News</h1>${PROSE.repeat(4)}`],
  ['a login box in a side bar', `<aside>${FORM}</aside><h1>Hello</h1>`],
  ['a login dialog that is shut', `<h1>Hello</h1><dialog>${FORM}</dialog>`],
  ['a form to sign up', '<input type="email"><input type="password" autocomplete="new-password">'],
  ['a newsletter form', '<h1>News</h1><input type="email">'],
  ['a voucher code', '<label>Voucher code <input name="code"></label>'],
];

describe('recognising', () => {
  test.each(WALLS)('%s, case %#', async (kind, html) => {
    const { body } = await agent.runtime.rest('POST', '/v1/tools/browser_navigate', { url: agent.site.page(html) });
    expect(body.challenge).toBe(kind);
    expect(body.text).toMatch(/^The page shows .* browser_challenge\./);
    const inspected = await agent.runtime.rest('POST', '/v1/tools/browser_challenge', { action: 'inspect' });
    expect(inspected.body).toMatchObject({ challenge: kind, isWall: true });
  });

  test.each(ORDINARY)('no alarm for %s', async (_name, html) => {
    expect(await agent.open(html)).not.toContain('browser_challenge');
    expect(await challenge('inspect')).toMatch(/^No challenge/);
  });

  test("Cloudflare's header counts whatever the markup", async () => {
    expect(await agent.open('<h1>Un instant…</h1>', { 'cf-mitigated': 'challenge' })).toContain(
      'a Cloudflare challenge',
    );
  });

  test('a widget under an article is told only when asked for', async () => {
    expect(await agent.open(ARTICLE + recaptcha())).not.toContain('browser_challenge');
    expect(await challenge('inspect')).toContain('A form here has a reCAPTCHA');
  });

  test('an action that navigates and a new tab mention one, and other actions do not', async () => {
    const url = agent.site.page(CLOUDFLARE);
    const link = refOf(await agent.open(`<a href="${url}">Shop</a>`), 'Shop');
    expect(await agent.act({ action: 'click', ref: link })).toContain('a Cloudflare challenge');
    expect(await agent.act({ action: 'scroll' })).not.toContain('Cloudflare');
    expect(await agent.call('browser_page', { action: 'open', url })).toContain('a Cloudflare challenge');
  });
});

describe('asking and waiting', () => {
  // The person acts on the last tab, which is the agent's own only if there is no other.
  beforeEach(() => Promise.all(agent.runtime.sessions.all.flatMap(({ tabs }) => tabs.map((tab) => tab.close()))));

  const clearsOn = (path: string) =>
    `${CLOUDFLARE}<script>fetch('${path}').then(() => location = '${agent.site.page('<h1>The shop</h1>')}')</script>`;
  /** A route that answers once the test says so. */
  const gate = (path: string) => {
    let open = () => {};
    const opened = new Promise<void>((resolve) => (open = resolve));
    agent.site.route(path, (_request, response) => void opened.then(() => response.end()));
    return open;
  };

  test('the tool costs at most 130 tokens', () => {
    const { name, description, inputSchema } = toolListing(COMMANDS, 'all').find(
      (t) => t.name === 'browser_challenge',
    )!;
    expect(countTokens(JSON.stringify({ name, description, inputSchema }))).toBeLessThanOrEqual(130);
  });

  test('bad input names its cause', async () => {
    await expect(challenge('handoff', { reason: ' \u202e ' })).rejects.toThrow(/^invalid_input.*needs a reason/);
    await expect(challenge('notify', { reason: 'x'.repeat(301) })).rejects.toThrow(/^invalid_input/);
    await expect(challenge('wait', { reason: 'Why' })).rejects.toThrow(/^invalid_input.*does not go with wait/);
  });

  test("the log and the reply lead to the dashboard, without the owner's token", async () => {
    await agent.open(FORM);
    const reply = await challenge('handoff', { reason: 'Please\nsign in' });
    const line = agent.runtime.logLines.findLast((logged) => logged.includes('asks you to take over'))!;
    expect(line).toContain('reason="Please sign in"');
    for (const text of [reply, line]) {
      expect(text).toContain(`${agent.runtime.origin}/dashboard`);
      expect(text).not.toContain(agent.runtime.ownerToken);
    }
  });

  test('wait says to wait again, and tells of an answer that came between two calls', async () => {
    await agent.open(FORM);
    await challenge('handoff', { reason: 'Sign in' });
    expect(await challenge('wait', { timeoutMs: 50 })).toBe('The person has not answered yet. Wait again.');
    const person = personAt(agent.runtime);
    await person.takeOver();
    expect(await challenge('wait', { timeoutMs: 50 })).toBe('The person still has the tab. Wait again.');
    await person.handBack();
    expect(await challenge('wait')).toMatch(/has handed it back.\nThe page shows a login form/);

    await challenge('handoff', { reason: 'Sign in after all' });
    await person.decline();
    expect(await challenge('wait')).toContain('The person declined');
  });

  test('wait stays with the handoff when the agent has moved to another tab, and Activity names each step', async () => {
    await agent.open(FORM);
    await challenge('handoff', { reason: 'Sign in' });
    const person = personAt(agent.runtime);
    await agent.call('browser_page', { action: 'open', url: agent.site.page(PROSE) });
    const about = `This is about tab ${person.tab.id}, which you handed off.`;
    expect(await challenge('wait', { timeoutMs: 50 })).toBe(`${about}\nThe person has not answered yet. Wait again.`);
    await person.decline();
    expect(await challenge('wait')).toContain(`${about}\nThe person declined`);
    expect(await challenge('wait')).toMatch(/^The page shows no challenge now/);
    const summaries = JSON.stringify(agent.runtime.pipeline.activity.calls.after(0));
    expect(summaries).toMatch(/Asked you to take over.*Still waiting.*Declined.*No challenge is left/);
  });

  test('a tab that closed between two waits does not pass for a cleared challenge', async () => {
    await agent.open(FORM);
    await challenge('handoff', { reason: 'Sign in' });
    const person = personAt(agent.runtime);
    await person.takeOver();
    await person.tab.close();
    await expect(challenge('wait')).rejects.toThrow(`tab_gone: Tab ${person.tab.id} was closed`);
    expect(await challenge('wait', { timeoutMs: 50 })).toContain('nobody has been asked');
  });

  test('a challenge that goes ends the wait and the request', async () => {
    const pass = gate('/passed');
    await agent.call('browser_navigate', { url: agent.site.page(clearsOn('/passed')), waitUntil: 'load' });
    expect(await challenge('wait', { timeoutMs: 50 })).toContain('nobody has been asked');
    await challenge('handoff', { reason: 'Pass the check' });
    const waiting = challenge('wait');
    pass();
    expect(await waiting).toMatch(/no challenge now[^]*# The shop/);
    const { session, tab } = personAt(agent.runtime);
    expect(session.control.requestOn(tab)).toBeUndefined();
  });

  test('navigating away withdraws a request', async () => {
    await agent.open(FORM);
    await challenge('handoff', { reason: 'Sign in' });
    await agent.open('<h1>Elsewhere</h1>');
    const { session, tab } = personAt(agent.runtime);
    expect(session.control.handoffOn(tab)).toBeUndefined();
  });

  describe('with other options', () => {
    beforeEach(() => void withOptions(agent.runtime, { challengeAutoSolve: true }));

    test('challengeAutoSolve waits out an interstitial', async () => {
      const pass = gate('/cleared');
      const onprogress = ({ message }: { message?: string }) => message?.includes('to clear') && pass();
      const call = { name: 'browser_navigate', arguments: { url: agent.site.page(clearsOn('/cleared')) } };
      const { content } = await agent.client.callTool(call, undefined, { onprogress });
      expect((content as { text: string }[])[0].text).toMatch(/cleared by itself[^]*# The shop/);
    });

    test('and hands off one that stays, and a CAPTCHA, but no login', async () => {
      withOptions(agent.runtime, { waitTimeoutMs: 300 });
      await agent.open(PROSE);
      const { session, tab } = personAt(agent.runtime);
      for (const html of [CLOUDFLARE, recaptcha()]) {
        expect(await agent.open(html)).toContain('The person is asked to take over');
        expect(session.control.requestOn(tab)?.text).toContain('Please pass it');
      }
      expect(await agent.open(FORM)).toContain('If you cannot fill it');
      expect(session.control.requestOn(tab)).toBeUndefined();
    });

    test('wait ends within the call limit', async () => {
      await challenge('handoff', { reason: 'Sign in' });
      withOptions(agent.runtime, { callTimeoutMs: 3000 });
      expect(await challenge('wait', { timeoutMs: 600_000 })).toContain('Wait again');
    });
  });
});
