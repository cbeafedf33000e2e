import * as z from 'zod';
import { SOURCES } from '../../store/policyFile';
import { anyObject, arrivalOutput, pageOutput } from './contentOutputs';

// The structured fields of replies about sessions, tabs, logs and settings. Which are there depends on the action.

const optionally = (shape: z.ZodRawShape): z.ZodRawShape => z.object(shape).partial().shape;

function tabsOutput(): z.ZodType {
  const flags = optionally({ selected: z.boolean(), heldByPerson: z.boolean() });
  return z.array(z.object({ id: z.string(), url: z.string(), title: z.string(), ...flags }));
}

export function sessionOutput(): z.ZodRawShape {
  const session = {
    id: z.string(),
    browser: z.string(),
    source: z.enum(SOURCES),
    whereabouts: z.string().optional().describe('Which browser and profile it is, where Tiller did not launch it.'),
    profile: z.string().optional(),
    headed: z.boolean(),
    createdAt: z.iso.datetime(),
    createdBy: z.string(),
    tabs: tabsOutput(),
  };
  return optionally({ ...session, cdpUrl: z.string(), closed: z.boolean(), sessions: z.array(z.object(session)) });
}

export function tabOutput(): z.ZodRawShape {
  const flags = { isInUse: z.boolean(), isLeased: z.boolean() };
  const offered = z.array(z.object({ id: z.string(), url: z.string(), title: z.string(), ...flags }));
  return { ...arrivalOutput(), ...optionally({ tabs: tabsOutput(), personsTabs: offered }) };
}

export function logOutput(): z.ZodRawShape {
  const message = z.looseObject({
    id: z.int(),
    source: z.string(),
    level: z.string(),
    text: z.string(),
    at: z.number(),
  });
  const request = z.looseObject({
    id: z.int(),
    method: z.string(),
    url: z.string(),
    type: z.string(),
    ...optionally({ status: z.int(), failure: z.string(), durationMs: z.number() }),
  });
  const download = z.looseObject({ id: z.int(), name: z.string(), state: z.string(), path: z.string().optional() });
  return optionally({
    ...pageOutput(),
    message,
    messages: z.array(message),
    request,
    requests: z.array(request),
    downloads: z.array(download),
    lastId: z.int().describe('Pass it as `after` to get only newer entries.'),
    dropped: z.int().describe('How many of the oldest entries the full log has let go.'),
  });
}

export function fetchOutput(): z.ZodRawShape {
  const body = optionally({ body: z.string(), bodyBase64: z.string() });
  const headers = z.record(z.string(), z.string());
  return {
    ...pageOutput(),
    response: z.object({ id: z.int(), status: z.int(), url: z.string(), headers, ...body }).optional(),
  };
}

export function storageOutput(): z.ZodRawShape {
  return optionally({
    ...pageOutput(),
    cookies: z.union([z.array(anyObject()), z.int()]).describe('The cookies, or how many were saved or imported.'),
    storage: z.array(anyObject()),
    state: anyObject().describe("In Playwright's storageState format."),
    path: z.string(),
    origins: z.int(),
    expired: z.int(),
    refused: z.array(z.string()),
    removed: z.int(),
  });
}

export function emulationOutput(): z.ZodRawShape {
  const text = z.string();
  return optionally({
    session: text,
    tab: text,
    device: text,
    locale: text,
    timezone: text,
    geolocation: text,
    media: text,
    colorScheme: text,
    offline: z.boolean(),
    reducedMotion: z.boolean(),
    viewport: z.object({ width: z.int(), height: z.int() }),
    origins: z.array(z.object({ origin: text, headers: z.array(text), user: text.optional() })),
    permissions: z.record(text, z.array(text)),
  });
}

export function traceOutput(): z.ZodRawShape {
  const step = z.looseObject({ action: z.string() });
  return optionally({
    steps: z.union([z.array(step), z.int()]).describe('The steps as a run file has them, or how many there are.'),
    dropped: z.int(),
    path: z.string(),
    secrets: z.array(z.string()).describe('The names of the placeholders.'),
    code: z.string().describe('The Playwright test.'),
    same: z.boolean().describe('The replay found no difference.'),
    played: z.int(),
    differences: z.array(z.looseObject({ step: z.int(), what: z.string() })),
    untrustedContent: z.literal(true),
  });
}
