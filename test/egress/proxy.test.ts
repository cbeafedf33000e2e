import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { EgressProxy } from '../../src/egress/egressProxy';
import { withGrants } from '../support/serverGrants';
import { listen } from './fixtures';
import { fakeNetwork, launch, log, makeGate, PUBLIC_ADDRESS } from './rig';

const dataDir = mkdtempSync(join(tmpdir(), 'tiller-'));
let certificate;
beforeAll(() => {
  const file = join(dataDir, 'site.pem');
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=site -keyout`.split(' ');
  execFileSync('openssl', [...args, file, '-out', `${file}.crt`], { stdio: 'ignore' });
  certificate = { key: readFileSync(file), cert: readFileSync(`${file}.crt`) };
});
afterAll(() => rmSync(dataDir, { recursive: true }));

/** One browser for a group of tests, with a gate whose variables can be set by each. */
function sharedBrowser(env = {}) {
  const granted: string[] = [];
  const network = fakeNetwork({ 'shop.example': [PUBLIC_ADDRESS], 'rebound.example': ['127.0.0.1'] });
  const shared = { granted, network, proxy: undefined, tab: undefined };
  beforeAll(async () => {
    const gate = makeGate({ host: withGrants({ hosts: granted }), network, env });
    const session = await launch(dataDir, gate, {}, { chromiumArgs: ['--ignore-certificate-errors'] });
    shared.proxy = session.proxy;
    shared.tab = await session.newTab();
    return session.close;
  });
  return shared;
}

/** A site with one route for each kind of reply. */
function site(make = createServer) {
  let stream;
  const server = make(async (incoming, outgoing) => {
    const { pathname, searchParams } = new URL(incoming.url, 'http://site');
    if (pathname === '/redirect') outgoing.writeHead(302, { location: searchParams.get('to') }).end();
    else if (pathname === '/echo') outgoing.end(Buffer.concat(await incoming.toArray()));
    else if (pathname === '/headers') outgoing.end(JSON.stringify(incoming.headers));
    else if (pathname === '/odd') outgoing.writeHead(502, 'Odd', ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2']).end();
    else if (pathname === '/cut') outgoing.writeHead(200).write('half', () => incoming.socket.resetAndDestroy());
    else if (pathname === '/events') stream = outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    else if (pathname === '/next') outgoing.end(String(stream.write('data: two\n\n')));
    else outgoing.writeHead(200, { 'content-type': 'text/html' }).end('<title>Site</title><body>');
    if (pathname === '/events') stream.write('data: one\n\n');
  });
  new WebSocketServer({ server }).on('connection', (socket) => socket.on('message', (text) => socket.send(`${text}!`)));
  return server;
}

const secureSite = () => site((handler) => createTlsServer(certificate, handler));

async function expectRepliesUnchanged(tab) {
  expect(await tab.run('document.title')).toBe('Site');
  expect(await tab.run(`fetch('/odd').then((r) => [r.status, r.statusText, document.cookie])`)).toEqual([
    502,
    'Odd',
    'a=1; b=2',
  ]);
  const upload = `fetch('/echo', { method: 'POST', body: 'é'.repeat(2e6) }).then((r) => r.text())`;
  expect(await tab.run(`${upload}.then((text) => text === 'é'.repeat(2e6))`)).toBe(true);
  const events = `new Promise((resolve) => {
    const source = new EventSource('/events');
    source.onmessage = ({ data }) => (data === 'one' ? fetch('/next') : (source.close(), resolve(data)));
  })`;
  expect(await tab.run(events)).toBe('two');
  const socket = `new Promise((resolve, reject) => {
    const socket = new WebSocket(location.origin.replace('http', 'ws'));
    socket.onopen = () => socket.send('hi');
    socket.onmessage = ({ data }) => resolve(data);
    socket.onerror = reject;
  })`;
  expect(await tab.run(socket)).toBe('hi!');
}

describe('direct', () => {
  const shared = sharedBrowser();

  async function openAllowedSite(address = '127.0.0.1') {
    const port = await listen(site(), address);
    shared.granted.push(`localhost:${port}`);
    expect(await shared.tab.goto(`http://localhost:${port}/`)).toBeUndefined();
    return port;
  }

  test.each(['127.0.0.1', '::1'])('localhost reaches a server on only %s, with replies unchanged', async (address) => {
    await openAllowedSite(address);
    await expectRepliesUnchanged(shared.tab);
    await expect(shared.tab.run(`fetch('/cut').then((r) => r.text())`)).rejects.toThrow(/TypeError/);
  });

  test('a name is resolved once, and the checked address is dialled', async () => {
    const port = await listen(secureSite());
    await shared.tab.goto(`https://shop.example:${port}/`);
    await expectRepliesUnchanged(shared.tab);
    expect(shared.network.lookups).toEqual(['shop.example']);
    expect(shared.network.dials).toContain(`${PUBLIC_ADDRESS}:${port}`);
  });

  test('a public site that has no https opens', async () => {
    shared.network.names['plain.com'] = [PUBLIC_ADDRESS];
    shared.network.ports[80] = await listen(site());
    shared.network.ports[443] = await listen(createTcpServer((socket) => socket.destroy()));
    expect(await shared.tab.goto('http://plain.com/')).toBeUndefined();
    expect(await shared.tab.run('document.title')).toBe('Site');
  });

  test('no kind of request reaches a port that is not allowed', async () => {
    let connections = 0;
    const closedPort = await listen(site().on('connection', () => connections++));
    const port = await openAllowedSite();

    for (const host of ['localhost', '127.1', '0.0.0.0', '[::ffff:7f00:1]', 'app.localhost', 'rebound.example']) {
      const url = `http://${host}:${closedPort}/`;
      const outcomes = await shared.tab.run(`(async (url) => {
        const tryFetch = (url) => fetch(url, { mode: 'no-cors' }).then(() => 'reached', () => 'failed');
        const watch = (target) => new Promise((resolve) => {
          target.onload = target.onopen = () => resolve('reached');
          target.onerror = () => resolve('failed');
          target.onmessage = ({ data }) => resolve(data);
        });
        const add = (tag) => document.body.appendChild(Object.assign(document.createElement(tag), { src: url }));
        const inWorker = new Blob(['onmessage = ({ data }) => (' + tryFetch + ')(data).then(postMessage)']);
        const worker = new Worker(URL.createObjectURL(inWorker));
        worker.postMessage(url);
        navigator.sendBeacon(url);
        const frame = watch(add('iframe'));
        const outcomes = await Promise.all([
          tryFetch(url), tryFetch('/redirect?to=' + encodeURIComponent(url)), watch(add('img')), watch(add('script')),
          watch(worker), watch(new WebSocket(url.replace('http', 'ws'))),
        ]);
        await frame;
        return outcomes;
      })(${JSON.stringify(url)})`);
      expect(outcomes, host).toEqual(Array(6).fill('failed'));
      expect(shared.proxy.failureFor(url)?.code, host).toBe('blocked_by_policy');
    }

    const target = `http://localhost:${closedPort}/`;
    expect(await shared.tab.goto(`http://localhost:${port}/redirect?to=${target}`)).toMatch(/^net::ERR_/);
    expect(connections).toBe(0);

    shared.granted.push(`localhost:${closedPort}`);
    expect(await shared.tab.goto(target)).toBeUndefined();
    expect(shared.proxy.failureFor(target)).toBeUndefined();
  });

  test('WebRTC and WebTransport send no UDP', async () => {
    const udp = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => void udp.close());
    await once(udp, 'listening');
    const firstPacket = once(udp, 'message');
    const { port } = udp.address();
    await openAllowedSite();
    const candidates = await shared.tab.run(`(async () => {
      await new WebTransport('https://127.0.0.1:${port}').ready.catch(() => {});
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${port}' }] });
      peer.createDataChannel('');
      const found = [];
      await new Promise((resolve) => {
        peer.onicecandidate = ({ candidate }) => (candidate ? found.push(candidate.candidate) : resolve());
        peer.setLocalDescription();
      });
      return found;
    })()`);
    expect(candidates).toEqual([]);
    udp.send('sent by the test', port, '127.0.0.1');
    expect(String((await firstPacket)[0])).toBe('sent by the test');
  });

  test('each failure has its reason', async () => {
    const stopped = createTcpServer();
    const stoppedPort = await listen(stopped);
    await once(stopped.close(), 'close');
    const ownPort = new URL(shared.proxy.server).port;
    shared.granted.push(`localhost:${stoppedPort}`, `localhost:${ownPort}`);

    for (const [url, code, reason] of [
      ['https://unknown.example/a', 'network_error', 'name was not found'],
      [`http://localhost:${stoppedPort}/`, 'network_error', 'refused'],
      [`http://localhost:${ownPort}/`, 'blocked_by_policy', "Tiller's own ports"],
    ]) {
      expect(await shared.tab.goto(url)).toMatch(/^net::ERR_/);
      expect(shared.proxy.failureFor(url)).toMatchObject({ code, message: expect.stringContaining(reason) });
    }
    expect(shared.proxy.failureFor('not a URL')).toBeUndefined();
  });
});

describe('through an upstream proxy', () => {
  const env: Record<string, string> = { NO_PROXY: 'shop.example' };
  const shared = sharedBrowser(env);

  /** Wants a password, and knows every name as loopback. Returns what it was asked for. */
  async function useUpstream(credentials = 'me:p%40ss') {
    const asked: string[] = [];
    const isLetIn = ({ method, url, headers }) => {
      asked.push(`${method} ${url}`);
      return headers['proxy-authorization'] === `Basic ${btoa('me:p@ss')}`;
    };
    const upstream = createServer((incoming, outgoing) => {
      if (!isLetIn(incoming)) return outgoing.writeHead(407).end('Sign in');
      const { port, pathname } = new URL(incoming.url);
      const { method, headers } = incoming;
      const forwarded = request({ host: '127.0.0.1', port, path: pathname, method, headers }, (reply) => {
        reply.on('error', () => {}).pipe(outgoing.writeHead(reply.statusCode, reply.statusMessage, reply.rawHeaders));
      });
      incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
    }).on('connect', (incoming, client) => {
      if (!isLetIn(incoming)) return client.end('HTTP/1.1 407 Sign in\r\n\r\n');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      const server = connect(Number(incoming.url.split(':')[1]), '127.0.0.1').on('error', () => client.destroy());
      client.pipe(server).pipe(client);
    });
    env.HTTPS_PROXY = `http://${credentials}@localhost:${await listen(upstream)}`;
    return asked;
  }

  test('https is tunnelled, even for a name that only the proxy can resolve', async () => {
    const asked = await useUpstream();
    const port = await listen(secureSite());
    await shared.tab.goto(`https://far.example:${port}/`);
    await expectRepliesUnchanged(shared.tab);
    expect(new Set(asked)).toEqual(new Set([`CONNECT far.example:${port}`]));
    expect(await shared.tab.run(`fetch('/headers').then((r) => r.json())`)).not.toHaveProperty('proxy-authorization');
  });

  test('plain http goes as proxy requests', async () => {
    const asked = await useUpstream();
    const port = await listen(site());
    await shared.tab.goto(`http://far.example:${port}/?a=b`);
    await expectRepliesUnchanged(shared.tab);
    expect(asked[0]).toBe(`GET http://far.example:${port}/?a=b`);
  });

  test('loopback and NO_PROXY hosts go direct', async () => {
    const asked = await useUpstream();
    const port = await listen(site());
    shared.granted.push(`localhost:${port}`);
    for (const host of ['localhost', 'shop.example']) {
      expect(await shared.tab.goto(`http://${host}:${port}/`)).toBeUndefined();
    }
    expect(asked).toEqual([]);
  });

  test.each(['http', 'https'])('a wrong password is a network error for %s', async (scheme) => {
    await useUpstream('me:wrong');
    const url = `${scheme}://far.example:${await listen(scheme === 'http' ? site() : secureSite())}/`;
    expect(await shared.tab.goto(url)).toMatch(/^net::ERR_/);
    expect(shared.proxy.failureFor(url)?.message).toMatch(/407.*password in HTTPS_PROXY/);

    await useUpstream();
    expect(await shared.tab.goto(url)).toBeUndefined();
    expect(shared.proxy.failureFor(url)).toBeUndefined();
  });
});

test('the proxy drops what is not SOCKS, forgets old failures and closes twice', async () => {
  const proxy = await EgressProxy.start(makeGate(), log);
  const send = (...parts) => {
    const socket = connect(Number(new URL(proxy.server).port), '127.0.0.1');
    socket.write(Buffer.concat(parts.map((part) => Buffer.from(part))));
    return socket.toArray();
  };
  expect(await send('GET / HTTP/1.1\r\n\r\n')).toEqual([]);

  for (let index = 0; index < 300; index++) {
    const name = `n${index}.example`;
    await send([5, 1, 0], [5, 1, 0, 3, name.length], name, [0, 80]);
  }
  expect(proxy.failureFor('http://n0.example')).toBeUndefined();
  expect(proxy.failureFor('http://n299.example')?.code).toBe('network_error');
  await Promise.all([proxy.close(), proxy.close()]);
});
