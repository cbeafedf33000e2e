import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { curlCommand, type CurlRequest } from '../../src/commands/panel/views/curlCommand';
import { startSite } from '../support/site';

let site: Awaited<ReturnType<typeof startSite>>;
let received: { method?: string; url?: string; headers: IncomingHttpHeaders; body: Buffer }[];

beforeAll(async () => {
  site = await startSite();
  site.route('/echo', async (request, response) => {
    const { method, url, headers } = request;
    received.push({ method, url, headers, body: await buffer(request) });
    response.end();
  });
});
afterAll(() => site.close());

describe.each(['sh', 'bash'])('a curl command in %s', (shell) => {
  /** Runs the command as if it were pasted, and gives the one request that the server got. */
  async function send(request: Partial<CurlRequest>) {
    received = [];
    const command = curlCommand({
      method: 'POST',
      url: `${site.origin}/echo`,
      headers: [],
      body: undefined,
      ...request,
    });
    expect(command.replaceAll('\\\n', '')).not.toMatch(/\p{C}/u);
    const child = spawn(shell, { env: { PATH: process.env.PATH }, stdio: ['pipe', 'ignore', 'ignore'] });
    child.stdin.end(command);
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(received).toHaveLength(1);
    return received[0];
  }

  test.each([
    ['quotes and substitutions', `'; echo a; ' "$(echo b)" \`echo c\` $HOME \\ !! %s`],
    ["what looks like a file's name", '@notes.txt'],
    ['what looks like an option', '--version\n'],
    ['line ends and terminal codes', 'one\r\ntwo\u001b[2J\u202e\n\n'],
    ['other scripts', '日本語 🧭'],
    ['every byte', Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))],
    ['more than an argument can hold', 'rope '.repeat(40_000)],
  ])('sends a body of %s unchanged', async (_name, content) => {
    const body = Buffer.from(content);
    const request = await send({ body });
    expect(request.body.equals(body)).toBe(true);
    expect(request.headers['content-type']).toBeUndefined();
  });

  test('keeps odd headers, addresses and methods', async () => {
    const sent = { 'x-quote': `it's "$(echo a)"`, 'x-empty': '', 'x-latin': 'café %s' };
    const headers = Object.entries({ ...sent, ':path': '/other', 'content-length': '99' });
    const path = "/echo?a[1-3]={x,y}&b='$HOME'";
    const request = await send({
      method: 'PATCH',
      url: site.origin + path,
      headers: headers.map(([name, value]) => ({ name, value })),
    });
    expect(request).toMatchObject({ method: 'PATCH', url: path, headers: sent });
    expect((await send({ method: 'HEAD' })).method).toBe('HEAD');
  });
});
