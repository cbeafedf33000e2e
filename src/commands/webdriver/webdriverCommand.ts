import * as z from 'zod';
import { SESSION_ENDPOINTS, type SessionEndpoint } from '../../protocol/webdriver';
import { defineCommand } from '../command';

// The keys of that table are its endpoints.
const ENDPOINTS = Object.keys(SESSION_ENDPOINTS) as SessionEndpoint[];

export const webdriverCommand = defineCommand({
  name: 'webdriver',
  title: 'WebDriver',
  description: 'One endpoint of W3C WebDriver. Its replies are exact, and not redacted.',
  effect: 'consequential',
  limitsItsScripts: true,
  isQuick: true,
  // Those endpoints that stay on the page check it themselves.
  leavesPage: true,
  input: {
    action: z.enum(['newSession', ...ENDPOINTS]),
    driver: z.string(),
    params: z.record(z.string(), z.string()).default({}),
    body: z.record(z.string(), z.unknown()).default({}),
  },
  scope: () => 'webdriver',
  async run(call, input) {
    const value = await (await import('./runEndpoint')).runEndpoint(call, input);
    // A picture is in the one field that no mask rewrites.
    const data = Buffer.isBuffer(value) ? { base64: value.toString('base64') } : { value: value ?? null };
    return { text: 'Done.', data, isExact: true };
  },
});
