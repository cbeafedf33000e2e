import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import Mustache from 'mustache';
import { isLoopbackHost } from '../../policy/exposure';
import type { Scope } from '../../policy/scopes';
import { CONSENT_STYLE } from './consentStyle';
import { CONSENT_PATH } from './oauthPaths';

/** What an owner can give. `admin` and `execute` reach beyond the browser, and a grant has no use for the rest. */
export const OFFERED_SCOPES = [
  { scope: 'read', label: 'Read pages', detail: 'Open pages, and see their text and pictures.' },
  { scope: 'act', label: 'Act on pages', detail: 'Click, type and submit forms.' },
  { scope: 'evaluate', label: 'Run scripts in pages', detail: 'A script sees what Tiller would mask.' },
  { scope: 'storage', label: 'Use cookies and storage', detail: 'Exact values, which can copy a login.' },
  { scope: 'cdp', label: 'Drive the browser directly', detail: 'Raw CDP, with nothing masked.' },
] as const satisfies { scope: Scope; label: string; detail: string }[];

export interface ConsentForm {
  readonly requestId: string;
  readonly clientName: string;
  readonly redirectUri: string;
  readonly ticked: readonly string[];
  readonly profile: string | undefined;
  readonly usesProfile: boolean;
  readonly domains: string;
  readonly problems?: { readonly scopes?: string; readonly domains?: string; readonly proof?: string };
}

const STYLE_HASH = createHash('sha256').update(CONSENT_STYLE).digest('base64');

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': [
    "default-src 'none'",
    `style-src 'sha256-${STYLE_HASH}'`,
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
  // With no-referrer, a browser sends the form with "Origin: null", which the listener refuses.
  'referrer-policy': 'same-origin',
};

const LAYOUT = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    {{#onward}}<meta http-equiv="refresh" content="0; url={{onward}}">{{/onward}}
    <title>{{title}} · Tiller</title>
    <style>{{{style}}}</style>
  </head>
  <body>
    <main>
      <h1>{{title}}</h1>
      {{> content}}
    </main>
  </body>
</html>
`;

const FORM = `
<dl>
  <dt>Calls itself</dt>
  <dd><strong><bdi>{{clientName}}</bdi></strong></dd>
  <dt>Access goes to</dt>
  <dd><strong>{{destination}}</strong><br><code>{{redirectUri}}</code></dd>
</dl>
<p>Any client can choose any name. Allow it only if you have just asked it to connect.</p>
<form method="post" action="${CONSENT_PATH}">
  <input type="hidden" name="request" value="{{requestId}}">
  <fieldset>
    <legend>It may</legend>
    {{#scopes}}
    <label class="scope">
      <input type="checkbox" name="scope" value="{{scope}}" {{#isTicked}}checked{{/isTicked}}>
      <span>{{label}} <small>{{detail}}</small></span>
    </label>
    {{/scopes}}
    {{#profile}}
    <label class="scope">
      <input type="checkbox" name="useProfile" {{#usesProfile}}checked{{/usesProfile}}>
      <span>Use the profile “{{profile}}” <small>With its logins. Default sessions need it.</small></span>
    </label>
    {{/profile}}
    {{#problems.scopes}}<p class="problem" role="alert">{{.}}</p>{{/problems.scopes}}
  </fieldset>
  <div class="entry">
    <label for="domains">Only on these domains</label>
    <small id="domains-hint">Such as example.com, example.org. Subdomains count. Empty allows any.</small>
    <input id="domains" name="domains" value="{{domains}}" autocapitalize="off" spellcheck="false"
      aria-describedby="domains-hint" {{#problems.domains}}aria-invalid="true" autofocus{{/problems.domains}}>
    {{#problems.domains}}<p class="problem" role="alert">{{.}}</p>{{/problems.domains}}
  </div>
  <div class="entry">
    <label for="proof">Owner's token or consent code</label>
    <small id="proof-hint">The token follows <code>#token=</code> in the address that <code>tiller serve</code> prints.
      In the editor, run “Tiller: Copy OAuth Consent Code”.</small>
    <input id="proof" name="proof" type="password" autocomplete="off" required
      aria-describedby="proof-hint" {{#problems.proof}}aria-invalid="true" autofocus{{/problems.proof}}>
    {{#problems.proof}}<p class="problem" role="alert">{{.}}</p>{{/problems.proof}}
  </div>
  <div class="buttons">
    <button name="answer" value="allow">Allow</button>
    <button name="answer" value="deny" formnovalidate>Deny</button>
  </div>
</form>`;

const ONWARD =
  '<p><a href="{{onward}}">Go back to the client</a> if it does not open. Then you can close this page.</p>';
const ENDED = '<p>It was answered already, or has expired. Connect again from your MCP client.</p>';

export function sendForm(response: ServerResponse, status: number, form: ConsentForm): void {
  const redirect = new URL(form.redirectUri);
  send(response, status, FORM, {
    ...form,
    title: "Let this client use Tiller's browser?",
    // As parsed, a look-alike host shows as punycode.
    redirectUri: redirect.href,
    destination: destinationOf(redirect),
    scopes: OFFERED_SCOPES.map((offer) => ({ ...offer, isTicked: form.ticked.includes(offer.scope) })),
  });
}

/** A page, not a redirect: Chromium holds every redirect after a form to `form-action`, the client's own too. */
export function sendOnward(response: ServerResponse, title: string, address: URL): void {
  send(response, 200, ONWARD, { title, onward: address.href });
}

export function sendEnded(response: ServerResponse): void {
  send(response, 400, ENDED, { title: 'This request is over' });
}

function destinationOf({ protocol, hostname, host }: URL): string {
  if (protocol !== 'http:' && protocol !== 'https:') return `The app that opens ${protocol} links`;
  return isLoopbackHost(hostname) ? 'A program on this computer' : host;
}

function send(response: ServerResponse, status: number, content: string, view: object): void {
  response.writeHead(status, HEADERS).end(Mustache.render(LAYOUT, { ...view, style: CONSENT_STYLE }, { content }));
}
