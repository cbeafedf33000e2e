import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { startSite } from '../support/site';
import type { liveView } from '../support/viewer';

const LOGIN = { user: 'ada.byron', password: 'p&ss w0rd/7', code: '482913' };
/** Finds any part of the login in a text. */
export const LOGIN_LEAK = /byron|w0rd|482913/;

const STYLE = `<style>body { font: 18px system-ui; margin: 0 } main { margin-left: 80px; width: 320px }
  h1 { margin: 0; padding-top: 40px; height: 80px } label { display: block; height: 80px }
  input, button { display: block; box-sizing: border-box; width: 100%; height: 40px; font: inherit }</style>`;

/** Where the first field of each step is. */
const FIRST_FIELD = [240, 160] as const;
/** The second step has a blue bar here, by which its picture is known. */
const CODE_STEP_MARK = [240, 210] as const;

/** An account behind a password and a one-time code. Returns its URL. */
export function serveLogin(site: Awaited<ReturnType<typeof startSite>>): string {
  const html = (title: string, body: string) =>
    `<!doctype html><meta charset="utf-8"><title>${title}</title>${STYLE}<main><h1>${title}</h1>${body}</main>`;
  const type = { 'content-type': 'text/html' };
  site.route('/login', async (request, response) => {
    const sent = new URLSearchParams(await text(request));
    const isRight = sent.get('user') === LOGIN.user && sent.get('password') === LOGIN.password;
    const login = `<form method="post" action="/login"><label>User <input name="user"></label>
      <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;
    const code = `<form action="/verify"><label>Code <input name="code" autocomplete="one-time-code"></label>
      <p style="height: 20px; margin: 0; background: blue"></p></form>`;
    response.writeHead(200, type).end(isRight ? html('Enter your code', code) : html('Sign in', login));
  });
  site.route('/verify', ({ url }, response) => {
    const cookie = url!.endsWith(`=${LOGIN.code}`) ? 'account=open' : 'account=shut';
    response.writeHead(302, { 'set-cookie': cookie, location: `/account?by=${LOGIN.user}` }).end();
  });
  return site.route('/account', ({ headers }, response) => {
    const orders = `<p>Signed in as ${LOGIN.user}</p><button onclick="this.after('Order 1001: 37 EUR')">Show orders</button>`;
    if (headers.cookie === 'account=open') response.writeHead(200, type).end(html('Your account', orders));
    else response.writeHead(302, { location: '/login' }).end();
  });
}

/** Both steps, with the real mouse and keyboard, in a live view whose tab the person holds. */
export async function logIn(view: ReturnType<typeof liveView>, { keyboard }: Page) {
  await view.canvas.click(await view.at(...FIRST_FIELD));
  await keyboard.type(LOGIN.user);
  await keyboard.press('Tab');
  await keyboard.type(`${LOGIN.password}\n`);
  await expect.poll(() => view.colourAt(...CODE_STEP_MARK)).toBe('b');
  await view.canvas.click(await view.at(...FIRST_FIELD));
  await keyboard.type(`${LOGIN.code}\n`);
  await view.currentTab.getByText('Your account').waitFor();
}
