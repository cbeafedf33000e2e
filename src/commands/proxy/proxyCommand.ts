import * as z from 'zod';
import { PROXY_MODES, PROXY_WAITS } from '../../protocol/proxy';
import { defineCommand } from '../command';

const input = {
  url: z.string(),
  method: z.string().regex(/^[A-Z-]{1,30}$/),
  headers: z.record(z.string(), z.string()).default({}),
  cookies: z.array(z.strictObject({ name: z.string(), value: z.string() })).default([]),
  base64: z.base64().optional(),
  mode: z.enum(PROXY_MODES).default('auto'),
  wait: z.enum(PROXY_WAITS).optional(),
  timeoutMs: z.int().min(1).optional(),
  /** It must be there. */
  tabId: z.string().optional(),
  /** It is used if it is still there. */
  lastTabId: z.string().optional(),
};

export type ProxyInput = z.output<z.ZodObject<typeof input>>;

export const proxyCommand = defineCommand({
  name: 'proxy_request',
  title: 'Proxy request',
  description: "One request of an HTTP proxy's client, made in a tab. Its reply is exact, and not redacted.",
  effect: 'consequential',
  isQuick: true,
  leavesPage: true,
  needsOption: 'proxy',
  input,
  scope: () => 'proxy',
  async run(call, given) {
    const reply = await (await import('./runRequest')).runRequest(call, given);
    return { text: `HTTP ${reply.status}`, summary: `HTTP ${reply.status}`, data: { ...reply }, isExact: true };
  },
});
