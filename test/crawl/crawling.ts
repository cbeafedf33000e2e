import { onTestFinished } from 'vitest';
import type { CrawlStatus } from '../../src/commands/crawl/crawlOutput';
import type { Caller } from '../../src/protocol/caller';
import type { TestRuntime } from '../support/runtime';
import { startSite } from '../support/site';

export const CALLER: Caller = { id: 'crawler', name: 'Crawler', tokenName: 'agent', isOwner: false };
export const SLOW = { timeout: 40_000 };

export const linksTo = (...paths: string[]) => paths.map((path) => `<a href="${path}">${path}</a>`).join(' ');
const pathOf = ({ url }: { url: string }) => url.replace(/^\w+:\/\/[^/]+/, '');

/** A site for one test, since an origin has one robots.txt. Each page has its path as its heading. */
export async function siteOf(pages: Record<string, string>) {
  const site = await startSite();
  onTestFinished(site.close);
  const serve = (path: string, body: string | Buffer, headers: Record<string, string> = {}, status = 200) =>
    site.route(path, (_request, response) => {
      response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
    });
  for (const [path, html] of Object.entries(pages)) {
    serve(path, `<!doctype html><title>Title of ${path}</title><h1>${path}</h1>${html}`);
  }
  return { ...site, serve, redirect: (path: string, location: string) => serve(path, '', { location }, 302) };
}

export function crawlTool(runtime: () => TestRuntime) {
  const ask = async (input: object, caller = CALLER) => {
    const { text, data } = await runtime().pipeline.run(caller, 'browser_crawl', input);
    return { text, ...(data as CrawlStatus) };
  };
  /** Runs a crawl to its end. */
  const crawl = async (url: string, input: object = {}) => {
    const status = await ask({ url, waitMs: 48_000, maxChars: 1_000_000, ...input });
    const textOf = (path: string) => status.pages.find((page) => pathOf(page) === path)?.markdown;
    const errorOf = Object.fromEntries(status.errors.map((error) => [pathOf(error), error.message]));
    return { ...status, paths: status.pages.map(pathOf).sort(), textOf, errorOf };
  };
  return { ask, crawl };
}
