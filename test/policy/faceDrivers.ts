import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { By } from 'selenium-webdriver';
import { connectHttp, connectStdio } from '../support/mcpClient';
import type { TestRuntime } from '../support/runtime';
import { runTiller } from '../support/tillerProcess';
import { connectDriver, hubOf } from '../webdriver/connect';

/** What a face can do with the agent's token. A refusal throws. */
export interface Driver {
  open(url: string): Promise<unknown>;
  click?(text: string): Promise<unknown>;
  upload?(path: string): Promise<unknown>;
  /** The log of the runtime that the browser runs in. */
  log(): string;
  close(): Promise<unknown>;
  call?(tool: string, input: Record<string, unknown>): Promise<string>;
}

const logOf = (tiller: TestRuntime) => () => tiller.logLines.join('\n');

function overTools(call: NonNullable<Driver['call']>, log: Driver['log'], close: Driver['close']): Driver {
  return {
    open: (url) => call('browser_navigate', { url }),
    click: (text) => call('browser_act', { steps: [{ action: 'click', text }] }),
    upload: (value) => call('browser_act', { steps: [{ action: 'upload', text: 'File', value }] }),
    call,
    log,
    close,
  };
}

async function newSession(tiller: TestRuntime) {
  const { id, cdpUrl } = (await tiller.rest('POST', '/v1/sessions', {})).body;
  return { id, cdpUrl, close: () => tiller.rest('DELETE', `/v1/sessions/${id}`) };
}

export const FACES: Record<string, (tiller: TestRuntime) => Promise<Driver>> = {
  async 'MCP over HTTP'(tiller) {
    const mcp = await connectHttp(tiller.origin, tiller.agentToken);
    return overTools(mcp.call, logOf(tiller), mcp.close);
  },

  async 'MCP over stdio, joined'(tiller) {
    const mcp = await connectStdio({ dataDir: tiller.dataDir, cwd: tiller.root });
    return overTools(mcp.call, logOf(tiller), mcp.close);
  },

  async 'MCP over stdio, with a runtime of its own'({ options, folder, root, dataDir }) {
    const { policyFile, denyDomains, allowPrivateNetwork } = options;
    const config = join(folder, 'own.json');
    await writeFile(config, JSON.stringify({ policyFile, denyDomains, allowPrivateNetwork, logLevel: 'debug' }));
    const mcp = await connectStdio({ dataDir, cwd: root, args: ['--config', config] });
    return overTools(mcp.call, mcp.stderr, mcp.close);
  },

  async REST(tiller) {
    const { close } = await newSession(tiller);
    const call = async (tool: string, input: unknown) => {
      const { text, error } = (await tiller.rest('POST', `/v1/tools/${tool}`, input)).body;
      if (error) throw new Error(`${error.code}: ${error.message}`);
      return text;
    };
    return overTools(call, logOf(tiller), close);
  },

  async 'the command line'(tiller) {
    const { id, close } = await newSession(tiller);
    const call = async (tool: string, input: object) => {
      const args = ['call', tool, JSON.stringify({ session: id, ...input })];
      const { code, stdout, stderr } = await runTiller(args, { dataDir: tiller.dataDir, cwd: tiller.root });
      if (code !== 0) throw new Error(stderr);
      return stdout;
    };
    return overTools(call, logOf(tiller), close);
  },

  async 'the CDP gateway'(tiller) {
    const { cdpUrl, close } = await newSession(tiller);
    const browser = await chromium.connectOverCDP(cdpUrl);
    const [context] = browser.contexts();
    let page = await context.newPage();
    return {
      async open(url) {
        // An error page that is still on its way would cut the next navigation off.
        await page.close();
        page = await context.newPage();
        return page.goto(url);
      },
      click: (text) => page.getByText(text).click({ noWaitAfter: true }),
      async upload(path) {
        const cdp = await context.newCDPSession(page);
        const { objectId } = (await cdp.send('Runtime.evaluate', { expression: 'document.querySelector("input")' }))
          .result;
        return cdp.send('DOM.setFileInputFiles', { objectId, files: [path] });
      },
      log: logOf(tiller),
      close: () => browser.close().then(close),
    };
  },

  async WebDriver(tiller) {
    const driver = await connectDriver(hubOf(tiller));
    return {
      open: (url) => driver.get(url),
      click: (text) => driver.findElement(By.xpath(`//*[text()='${text}']`)).click(),
      upload: (path) => driver.findElement(By.css('input')).sendKeys(path),
      log: logOf(tiller),
      close: () => driver.quit(),
    };
  },

  async 'the proxy'(tiller) {
    const headers = { 'proxy-authorization': `Bearer ${tiller.agentToken}` };
    return {
      async open(url) {
        const [response] = await once(get(tiller.origin, { path: new URL(url).href, headers }), 'response');
        const body = await readText(response);
        if (response.headers['x-tiller-error']) throw new Error(body);
      },
      log: logOf(tiller),
      // Its session closes with the runtime.
      close: async () => undefined,
    };
  },
};
