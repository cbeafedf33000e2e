import { afterAll, beforeAll } from 'vitest';
import type { Host } from '../../src/protocol/host';
import type { Options } from '../../src/protocol/options';
import { connectHttp } from './mcpClient';
import { startTestRuntime } from './runtime';
import { startSite } from './site';

/** The ref that follows a name in a snapshot. */
export function refOf(snapshot: string, name: string): string {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const ref = new RegExp(`["[]${escaped}(?:" \\[|\\]\\()(e\\d+)`).exec(snapshot)?.[1];
  if (!ref) throw new Error(`No ref for "${name}" in:\n${snapshot}`);
  return ref;
}

/** What a reply holds of the page, with every ref written as `e`. */
export function pageText(reply: string): string {
  const inside = /<untrusted-page.*>\n([^]*)\n<\/untrusted-page>/.exec(reply)?.[1] ?? '';
  return inside.replace(/([[(])e\d+([\])])/g, '$1e$2');
}

async function startAgent(options: Partial<Options>, host: Partial<Host>) {
  const [runtime, site] = await Promise.all([startTestRuntime(options, host), startSite()]);
  const mcp = await connectHttp(runtime.origin, runtime.agentToken);
  return {
    ...mcp,
    runtime,
    site,
    /** Serves the markup, navigates to it and returns the snapshot. A page that shows nothing costs a second. */
    open: (html: string, headers?: Record<string, string>) =>
      mcp.call('browser_navigate', { url: site.page(html, headers) }),
    act: (...steps: Record<string, unknown>[]) => mcp.call('browser_act', { steps }),
    snapshot: (input?: Record<string, unknown>) => mcp.call('browser_snapshot', input),
    close: async () => {
      await mcp.close();
      await runtime.close();
      site.close();
    },
  };
}

/** An MCP client, a runtime and a site for one test file. Its fields are set before the first test. */
export function useAgent(options: Partial<Options> = {}, host: Partial<Host> = {}) {
  const agent = {} as Awaited<ReturnType<typeof startAgent>>;
  beforeAll(async () => void Object.assign(agent, await startAgent(options, host)));
  afterAll(() => agent.close());
  return agent;
}
