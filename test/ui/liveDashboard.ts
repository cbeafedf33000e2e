import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { Options } from '../../src/protocol/options';
import { useAgent } from '../support/agent';
import { launchViewer, liveView, RESULTS } from '../support/viewer';
import { noteComplaints } from './complaints';

/** Places an element of a test's page. */
export const box = (x: number, y: number, width = 200, height = 40) =>
  `style="position:absolute;box-sizing:border-box;left:${x}px;top:${y}px;width:${width}px;height:${height}px"`;

/** An agent, and a person who watches it in the dashboard, for one test file. */
export function useLiveDashboard(options: Partial<Options> = {}) {
  const agent = useAgent(options);
  let viewer: Browser;
  let pages: Page[] = [];
  let complaints: string[] = [];
  let pageCount = 0;

  beforeAll(async () => void (viewer = await launchViewer()));
  afterAll(() => viewer.close());
  afterEach(async () => {
    const made = complaints;
    await Promise.all(pages.map((page) => page.close()));
    await Promise.all(agent.runtime.sessions.all.flatMap(({ tabs }) => tabs.map((tab) => tab.close())));
    [pages, complaints] = [[], []];
    expect(made).toEqual([]);
  });

  async function newPage(device: BrowserContextOptions = {}) {
    const page = await viewer.newPage({ viewport: { width: 900, height: 640 }, ...device });
    page.setDefaultTimeout(15_000);
    noteComplaints(page, complaints);
    pages.push(page);
    return page;
  }

  /**
   * Opens the markup as the agent, and then the dashboard. `inFrame` puts it in a cross-site frame at 100,50. Points are
   * given as the markup has them, and its `log(...)` calls come back from `logged`. `hold` takes the tab over.
   */
  async function watch(html: string, { inFrame = false, hold = true, device = {} as BrowserContextOptions } = {}) {
    const logged: string[] = [];
    const logPath = `/log${++pageCount}`;
    agent.site.route(logPath, (request, response) => {
      const [index, text] = JSON.parse(new URL(request.url!, 'http://site').searchParams.get('line')!);
      logged[index] = text;
      response.end();
    });
    const markup = `<script>let count = 0;
      const log = (...parts) => void fetch('${logPath}?line=' + encodeURIComponent(JSON.stringify([count++, parts.join(' ')])));
      </script><body style="margin:0;background:lime">${html}`;
    const frame = () =>
      `<iframe src="${agent.site.crossSite(agent.site.page(markup))}" allow="clipboard-write" frameborder="0" ${box(100, 50, 1000, 600)}></iframe>`;
    const snapshot = await agent.open(inFrame ? frame() : markup);
    const page = await newPage(device);
    const view = liveView(page);
    await page.goto(agent.runtime.dashboardUrl);
    await expect.poll(() => view.colourAt(1050, 620)).toBe('g');
    if (hold) await view.takeOver();

    /** Where a point of the markup is in the person's window. */
    const at = async (x: number, y: number): Promise<[number, number]> => {
      const { position } = await view.at(x + (inFrame ? 100 : 0), y + (inFrame ? 50 : 0));
      const corner = (await view.canvas.boundingBox())!;
      return [corner.x + position.x, corner.y + position.y];
    };
    return {
      page,
      view,
      snapshot,
      logged,
      at,
      click: async (x: number, y: number) => page.mouse.click(...(await at(x, y))),
      sees: (line: string) => expect.poll(() => logged).toContain(line),
      shoot: (name: string) => page.screenshot({ path: join(RESULTS, `live-${name}.png`) }),
    };
  }

  return { agent, newPage, watch };
}
