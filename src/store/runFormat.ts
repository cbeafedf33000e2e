import * as z from 'zod';
import { CHECK_STATES } from '../protocol/locator';

// A run's file. It is kept from one release to the next: a change that an older Tiller would misread needs a new version.

export const RUN_VERSION = 1;
const MAX_RUN_STEPS = 2000;
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_LIST_LENGTH = 100;

const plain = z.string().max(MAX_TEXT_LENGTH);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(MAX_LIST_LENGTH);

const placeholder = z.strictObject({
  secret: z.string().regex(/^[A-Z][A-Z\d_]{0,63}$/, 'expected a name in capitals, such as PASSWORD'),
});
/** A placeholder is no mark inside a string, so no page can write one. */
const text = z.union([plain, listOf(z.union([plain, placeholder]))], {
  error: 'expected a text in quotes, or a list of texts and placeholders such as [{ "secret": "PASSWORD" }]',
});

const FINDERS = ['role', 'label', 'placeholder', 'testId', 'text', 'css'] as const;
const query = z
  .strictObject({
    role: z
      .string()
      .regex(/^[a-z]{1,30}$/, 'expected a role in small letters, such as button')
      .optional(),
    name: text.optional(),
    label: text.optional(),
    placeholder: text.optional(),
    testId: text.optional(),
    text: text.optional(),
    css: text.optional(),
    hasText: text.optional(),
    exact: z.boolean().optional(),
    visible: z.boolean().optional(),
    nth: z.int().min(0).optional(),
    frame: z.boolean().optional(),
  })
  .refine(
    (given) => FINDERS.filter((key) => given[key] !== undefined).length === 1,
    `expected one of ${FINDERS.join(', ')}`,
  )
  .refine(({ name, role }) => name === undefined || role !== undefined, 'name goes with role');
const locator = listOf(query).min(1);

const tab = z.string().regex(/^t\d{1,6}$/, 'expected a tab such as t1');
const point = z.strictObject({ x: z.number(), y: z.number() });
const check = z.strictObject({
  tab: tab.optional(),
  target: locator,
  is: z.enum(CHECK_STATES),
  value: text.optional(),
});
const request = z.strictObject({ method: z.string().max(30), url: plain, status: z.int().min(0) });

/** As browser_emulate takes them. */
const settings = z.strictObject({
  device: plain.optional(),
  viewport: plain.optional(),
  locale: plain.optional(),
  timezone: plain.optional(),
  geolocation: plain.optional(),
  offline: z.boolean().optional(),
  media: z.enum(['screen', 'print']).optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
  reducedMotion: z.boolean().optional(),
  permissions: listOf(plain).optional(),
  headers: listOf(z.strictObject({ name: plain, value: text })).optional(),
  credentials: z.union([z.strictObject({ username: text, password: text }), z.literal('')]).optional(),
  origin: plain.optional(),
  reset: z.boolean().optional(),
});

const ACTIONS = [
  'navigate',
  'back',
  'forward',
  'reload',
  'open',
  'close',
  'emulate',
  'click',
  'dblclick',
  'hover',
  'focus',
  'fill',
  'type',
  'select',
  'check',
  'uncheck',
  'press',
  'scroll',
  'drag',
  'upload',
  'dialog',
  'wait',
  'assert',
] as const;
const NEEDS_VALUE = new Set(['navigate', 'fill', 'type', 'select', 'press', 'upload', 'dialog']);

/** How a step was done, where Playwright has to be told what Tiller finds out by itself. */
const WAYS = [
  'keys',
  'keyboard',
  'arrowUp',
  'arrowDown',
  'list',
  'openList',
  'search',
  'native',
  'chooser',
  'drop',
  'force',
] as const;

const step = z
  .strictObject({
    number: z.int().min(0).optional(),
    action: z.enum(ACTIONS),
    tab: tab.default('t1'),
    by: z.literal('person').optional(),
    target: locator.optional(),
    /** From the target's corner, or without a target from the viewport's. */
    position: point.optional(),
    to: locator.optional(),
    toPosition: point.optional(),
    /** No locator reaches its target, so it cannot be done again. */
    unreachable: z.boolean().optional(),
    value: text.optional(),
    promptText: text.optional(),
    base64: z.base64().optional(),
    expect: z.enum(['text', 'visible', 'gone', 'value', 'url']).optional(),
    timeoutMs: z.int().min(0).optional(),
    way: z.enum(WAYS).optional(),
    settings: settings.optional(),
    /** `ok`, or the code of the error. */
    outcome: z.string().max(40).default('ok'),
    at: z.string().max(40).optional(),
    ms: z.number().optional(),
    url: plain.optional(),
    opens: tab.optional(),
    download: plain.optional(),
    checks: listOf(check).optional(),
    exceptions: listOf(plain).optional(),
    requests: listOf(request).optional(),
  })
  .refine(({ action, value, outcome }) => value !== undefined || outcome !== 'ok' || !NEEDS_VALUE.has(action), {
    error: 'this action needs a value',
  });

export const runSchema = z.strictObject({
  format: z.literal('tiller-run'),
  version: z.literal(RUN_VERSION),
  title: z.string().max(1000).optional(),
  viewport: z
    .string()
    .regex(/^\d{1,5}x\d{1,5}$/, 'expected WIDTHxHEIGHT')
    .optional(),
  /** How many earlier steps the record had no room for. */
  dropped: z.int().min(0).optional(),
  /** Tools that were used too, and whose doings are no steps. */
  unrecorded: listOf(z.string().max(100)).optional(),
  steps: z.array(step).max(MAX_RUN_STEPS),
});

export type Run = z.output<typeof runSchema>;
export type RunStep = z.output<typeof step>;
export type RunText = z.output<typeof text>;
export type RunLocator = z.output<typeof locator>;
export type RunCheck = z.output<typeof check>;
export type RunRequest = z.output<typeof request>;
export type RunSettings = z.output<typeof settings>;
export type Way = (typeof WAYS)[number];
