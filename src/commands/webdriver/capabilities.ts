import * as z from 'zod';
import { webDriverError } from '../../protocol/webdriver';
import { SOURCES } from '../../store/policyFile';
import { parseInput } from '../parseInput';

const BROWSERS = /^(|chrome|chromium|chrome-headless-shell|microsoftedge|msedge|tiller)$/i;
const milliseconds = z.number().min(0).max(Number.MAX_SAFE_INTEGER);

export const timeoutsSchema = z.object({
  implicit: milliseconds.optional(),
  pageLoad: milliseconds.optional(),
  script: milliseconds.nullish(),
});

const capabilitiesSchema = z.object({
  browserName: z.string().default(''),
  acceptInsecureCerts: z.boolean().default(false),
  pageLoadStrategy: z.enum(['none', 'eager', 'normal']).default('normal'),
  unhandledPromptBehavior: z
    .enum(['dismiss', 'accept', 'dismiss and notify', 'accept and notify', 'ignore'])
    .default('dismiss and notify'),
  timeouts: timeoutsSchema.default({}),
  proxy: z.object({ proxyType: z.string().optional() }).optional(),
  'goog:chromeOptions': z.object({ args: z.array(z.string()).default([]) }).optional(),
  'tiller:options': z
    .strictObject({
      /** Such as `s1a2b3c.t1`. */
      tab: z.string().optional(),
      profile: z.string().optional(),
      source: z.enum(SOURCES).optional(),
      headed: z.boolean().optional(),
    })
    .default({}),
});

const anyObject = z.record(z.string(), z.unknown());
const requestSchema = z.object({
  capabilities: z.object({ alwaysMatch: anyObject.default({}), firstMatch: z.array(anyObject).min(1).default([{}]) }),
});

export type Capabilities = z.output<typeof capabilitiesSchema>;

export function matchCapabilities(body: unknown): Capabilities {
  const { alwaysMatch, firstMatch } = parseInput('New Session', requestSchema, body).capabilities;
  const choices = firstMatch.map((choice) => {
    const doubled = Object.keys(choice).find((key) => key in alwaysMatch);
    if (doubled) throw webDriverError('invalid argument', `${doubled} is in both alwaysMatch and firstMatch.`);
    const given = Object.entries({ ...alwaysMatch, ...choice }).filter(([, value]) => value !== null);
    return parseInput('New Session', capabilitiesSchema, Object.fromEntries(given));
  });
  const match = choices.find(({ browserName }) => BROWSERS.test(browserName));
  if (!match) throw webDriverError('session not created', 'Tiller has only Chromium. Ask for the browserName chrome.');
  if (/^(system|direct)$/i.test(match.proxy?.proxyType ?? 'system')) return match;
  throw webDriverError('session not created', 'A session cannot choose its proxy. Start Tiller with HTTPS_PROXY.');
}
