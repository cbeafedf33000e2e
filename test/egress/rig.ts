import { EgressGate } from '../../src/egress/egressGate';
import { EgressProxy } from '../../src/egress/egressProxy';
import { systemNetwork } from '../../src/egress/network';
import { optionsSchema } from '../../src/protocol/options';
import { LaunchedSource } from '../../src/sources/launchedSource';

const ignore = () => {};
export const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Only ever a string: `fakeNetwork` leads it to loopback. */
export const PUBLIC_ADDRESS = '93.184.216.34';

/** Names come from a table, and every connection ends on loopback. */
export function fakeNetwork(names: Record<string, string[]> = {}) {
  const network = {
    names,
    lookups: [] as string[],
    dials: [] as string[],
    /** Where a port of a made-up address really leads. */
    ports: {} as Record<number, number>,
    async resolve(name) {
      network.lookups.push(name);
      if (!names[name]) throw Object.assign(new Error('not found'), { code: 'ENOTFOUND' });
      return names[name];
    },
    dial(address, port, signal) {
      network.dials.push(`${address}:${port}`);
      return systemNetwork.dial(address === '::1' ? address : '127.0.0.1', network.ports[port] ?? port, signal);
    },
    ownAddresses: () => ['192.168.7.7'],
  };
  return network;
}

function makeOptions(options = {}, dataDir = '') {
  return { ...optionsSchema.parse({ allowRoot: true, ...options }), dataDir };
}

export function makeGate({ options = {}, host = {}, env = {}, network = fakeNetwork() } = {}) {
  return new EgressGate(makeOptions(options), { log, assetsDir: '', roots: () => [], ...host }, env, network);
}

/** A real browser behind a real proxy. */
export async function launch(dataDir, gate, request = {}, options = {}) {
  const proxy = await EgressProxy.start(gate, log);
  const browser = await new LaunchedSource(makeOptions(options, dataDir), log)
    .open({ sessionId: 's1', headed: false, proxyServer: proxy.server, ...request })
    .catch(async (error) => {
      await proxy.close();
      throw error;
    });
  const { root } = browser.connection;

  return {
    browser,
    proxy,
    root,
    async processIds() {
      const { processInfo } = await root.send('SystemInfo.getProcessInfo');
      return processInfo.map(({ id }) => id);
    },
    async newTab() {
      const { targetId } = await root.send('Target.createTarget', { url: 'about:blank' });
      const { sessionId } = await root.send('Target.attachToTarget', { targetId, flatten: true });
      return driveTab(browser.connection.session(sessionId), targetId);
    },
    async close() {
      await browser.close();
      await proxy.close();
    },
  };
}

async function driveTab(cdp, targetId) {
  await cdp.send('Page.enable');
  return {
    targetId,
    /** Returns Chromium's error text, if there is one. */
    async goto(url) {
      const loaded = new Promise((resolve) => cdp.on('Page.loadEventFired', resolve));
      const { errorText, isDownload } = await cdp.send('Page.navigate', { url });
      if (!isDownload) await loaded;
      return errorText;
    },
    async run(expression) {
      const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', {
        expression,
        awaitPromise: true,
        returnByValue: true,
        userGesture: true,
      });
      if (exceptionDetails) throw new Error(`${exceptionDetails.text} ${exceptionDetails.exception?.description}`);
      return result.value;
    },
  };
}
