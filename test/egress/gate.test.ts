import { describe, expect, test, vi } from 'vitest';
import { dialAny } from '../../src/egress/network';
import { UpstreamSettings } from '../../src/egress/upstreamSettings';
import { admit, withGrants } from '../support/serverGrants';
import { fakeNetwork, makeGate, PUBLIC_ADDRESS } from './rig';

// The gate only decides: nothing in this file connects anywhere.

const names = () =>
  fakeNetwork({
    'shop.example': [PUBLIC_ADDRESS],
    'rebound.example': ['127.0.0.1'],
    'mixed.example': [PUBLIC_ADDRESS, '10.0.0.1'],
    'cloud.example': ['169.254.169.254'],
  });

const verdict = (gate, url) =>
  admit(gate, url).then(
    () => 'admitted',
    (error) => `${error.code}: ${error.message}`,
  );

test('public sites, unknown names and the blank page are admitted', async () => {
  const gate = makeGate({ network: names() });
  for (const url of ['https://shop.example', 'https://unknown.example', 'about:blank']) {
    expect(await verdict(gate, url)).toBe('admitted');
  }
});

test.each([
  ['http://localhost:5173/a', 'localhost:5173'],
  ['http://0x7f.1', '127.0.0.1:80'],
  ['https://[::1]', '[::1]:443'],
  ['http://app.localhost.:1234', 'app.localhost:1234'],
  ['http://10.1.2.3:8080', '10.1.2.3:8080'],
  ['http://rebound.example', 'rebound.example:80'],
  ['http://mixed.example', 'mixed.example:80'],
])('the refusal of %s names the entry that lifts it', async (url, entry) => {
  const refusal = await verdict(makeGate({ network: names() }), url);
  expect(refusal).toMatch(/^blocked_by_policy: .*allowPrivateNetwork/);
  expect(refusal).toContain(`add "${entry}" to the allowedHosts setting (--allowed-hosts)`);
  for (const options of [{ allowedHosts: [entry] }, { allowPrivateNetwork: true }]) {
    expect(await verdict(makeGate({ options, network: names() }), url)).toBe('admitted');
  }
});

test('the refusal says so if the person was asked and has not said yes', async () => {
  const gate = makeGate({ host: withGrants({ ask: async () => 'unanswered' }), network: names() });
  const refusal = await verdict(gate, 'http://localhost:5173');
  expect(refusal).toMatch(/^blocked_by_policy: .*The person was asked.*allowedHosts/);
  // With a flag, `tiller mcp` would leave the window that is asking.
  expect(refusal).not.toContain('--allowed-hosts');
});

test('a listed address does not admit a foreign name that resolves to it', async () => {
  const gate = makeGate({ options: { allowedHosts: ['127.0.0.1'] }, network: names() });
  expect(await verdict(gate, 'http://rebound.example')).toMatch(/^blocked_by_policy/);
});

test('nothing admits a metadata address', async () => {
  const allowedHosts = ['169.254.169.254', 'cloud.example', 'metadata.google.internal', '[fd00:ec2::254]'];
  const gate = makeGate({ options: { allowPrivateNetwork: true, allowedHosts }, network: names() });
  for (const host of allowedHosts) expect(await verdict(gate, `http://${host}`)).toMatch(/metadata.*No setting/);
});

test("Tiller's ports are closed on every address of this machine, and only there", async () => {
  const gate = makeGate({ options: { allowPrivateNetwork: true }, network: names() });
  const release = gate.reservePort(4001);
  const otherRuntimes = vi.fn(() => [4002]);
  gate.reservePortsFrom(otherRuntimes);

  expect(await verdict(gate, 'http://shop.example:4001')).toBe('admitted');
  expect(await verdict(gate, 'http://192.168.7.8:4002')).toBe('admitted');
  expect(otherRuntimes).not.toHaveBeenCalled();
  for (const host of ['localhost', '127.0.0.9', '0.0.0.0', '[::ffff:7f00:1]', 'rebound.example', '192.168.7.7']) {
    expect(await verdict(gate, `http://${host}:4001`)).toMatch(/Tiller's own ports/);
    expect(await verdict(gate, `http://${host}:4002`)).toMatch(/Tiller's own ports/);
  }
  release();
  expect(await verdict(gate, 'http://localhost:4001')).toBe('admitted');
});

describe('asking the person', () => {
  function askingGate(answer) {
    const granted: string[] = [];
    const ask = vi.fn(async ({ server }) => {
      await new Promise(setImmediate);
      if (answer) granted.push(server);
      return answer ? 'allowed' : 'denied';
    });
    const gate = makeGate({ host: withGrants({ ask, hosts: granted }), network: names() });
    return { gate, ask };
  }

  test('a yes lasts', async () => {
    const { gate, ask } = askingGate(true);
    expect(await verdict(gate, 'http://localhost:5173/a')).toBe('admitted');
    expect(await verdict(gate, 'http://localhost:5173')).toBe('admitted');
    expect(ask.mock.calls).toEqual([[{ server: 'localhost:5173', agent: 'Test agent' }]]);
  });

  test('a no refuses', async () => {
    expect(await verdict(askingGate(false).gate, 'http://localhost:5173')).toMatch(/asked in the editor and denied it/);
  });

  test('a server that only a page has tried is refused with the way to ask', async () => {
    const { gate, ask } = askingGate(true);
    await expect(gate.route({ host: 'localhost', port: 8080 })).rejects.toThrow('open http://localhost:8080 directly');
    expect(ask).not.toHaveBeenCalled();
  });

  test('a stored grant that is no valid entry leaves the others whole', async () => {
    const gate = makeGate({ host: withGrants({ hosts: ['localhost:0', 'localhost:5173'] }), network: names() });
    expect(await verdict(gate, 'http://localhost:5173')).toBe('admitted');
  });

  test('only a local server is worth a question', async () => {
    const { gate, ask } = askingGate(true);
    gate.reservePort(4001);
    for (const host of [
      'localhost:4001',
      'localhost:0',
      'a$b.localhost',
      '169.254.169.254',
      '10.0.0.1',
      'mixed.example',
    ]) {
      expect(await verdict(gate, `http://${host}`)).toMatch(/^blocked_by_policy/);
    }
    expect(ask).not.toHaveBeenCalled();
  });
});

describe('proxy variables', () => {
  test.each([
    ['*', 'a.example', false],
    ['b.example, A.Example', 'a.example', false],
    ['.example', 'www.a.example', false],
    ['*.a.example', 'www.a.example', false],
    ['a.example', 'nota.example', true],
    ['a.example:443', 'a.example', false],
    ['a.example:8443', 'a.example', true],
    ['10.0.0.0/8', '10.1.1.1', false],
    ['10.0.0.0/8', 'fd00::1', true],
    ['fd00::1', 'fd00::1', false],
    ['<local>', 'a.example', true],
  ])('with NO_PROXY=%s, %s is proxied: %s', (NO_PROXY, host, expected) => {
    expect(new UpstreamSettings({ HTTPS_PROXY: 'proxy:1', NO_PROXY }).covers({ host, port: 443 })).toBe(expected);
  });

  test('each kind of traffic has its variable', () => {
    const both = new UpstreamSettings({ HTTPS_PROXY: 'https://secure', http_proxy: 'plain:3128' });
    expect(both.proxyFor(true)).toMatchObject({ host: 'secure', port: 443, usesTls: true });
    expect(both.proxyFor(false)).toMatchObject({ host: 'plain', port: 3128, usesTls: false });
    expect(new UpstreamSettings({ HTTP_PROXY: 'plain:3128' }).proxyFor(true)).toBeUndefined();
  });

  test('a bad value is named without its password', () => {
    const settings = new UpstreamSettings({ HTTPS_PROXY: 'socks5://me:hunter2@proxy:1080' });
    expect(() => settings.proxyFor(true)).toThrow(/^HTTPS_PROXY is not(?!.*hunter2)/);
  });

  test('a proxy opens no private address', async () => {
    const gate = makeGate({ env: { HTTPS_PROXY: 'proxy:1' }, network: names() });
    for (const host of ['10.0.0.1', 'mixed.example', 'intranet', 'db.internal', 'metadata.google.internal']) {
      expect(await verdict(gate, `http://${host}`), host).toMatch(/^blocked_by_policy/);
    }
  });
});

test('an address that stays silent does not hold up the next', async () => {
  const socket = {};
  let silentSignal;
  const dial = (address, _port, signal) => {
    if (address === 'answers') return Promise.resolve(socket);
    silentSignal = signal;
    return new Promise(() => {});
  };
  expect(await dialAny({ dial }, ['silent', 'answers'], 80, new AbortController().signal)).toBe(socket);
  expect(silentSignal.aborted).toBe(true);
});
