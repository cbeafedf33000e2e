import * as z from 'zod';
import { stepSchema, type Step } from '../../browser/actions/step';
import { parseRef } from '../../browser/target';
import { bareUrl, HIDDEN } from '../../policy/withoutSecrets';
import type { CommandInfo } from '../command';

/** Only these are ever told. Values, bodies, headers and code may hold a secret in any form. */
const TOLD_FIELDS = ['action', 'mode', 'format', 'kind', 'method', 'device', 'profile', 'name', 'ref', 'id', 'path'];
const MAX_STEPS_TOLD = 30;
/** Longer input is refused, or is data and not a name. */
const MAX_FIELD_LENGTH = 4000;

const fieldsSchema = z.record(z.string(), z.unknown()).catch({});
const stepsSchema = z.object({ steps: z.array(stepSchema) });

export function stepsOf(input: unknown): Step[] {
  return stepsSchema.safeParse(input).data?.steps ?? [];
}

/** All that the steps would enter in a page, or compare with what a field holds. */
export function enteredValues(steps: Step[]): string[] {
  return steps.flatMap(({ action, expect, value, promptText }) => {
    const isEntered = action === 'fill' || action === 'type' || expect === 'value';
    return [isEntered ? value : undefined, promptText].filter((text) => text !== undefined);
  });
}

export function titleOf({ title, actionTitles = {} }: CommandInfo, input: unknown): string {
  return Object.entries(actionTitles).find(([action]) => action === fieldsSchema.parse(input).action)?.[1] ?? title;
}

export function describeFields(input: unknown): string[] {
  const fields = fieldsSchema.parse(input);
  const told = (value: unknown): string[] =>
    typeof value === 'number' || (typeof value === 'string' && value.length <= MAX_FIELD_LENGTH) ? [String(value)] : [];
  const words = TOLD_FIELDS.flatMap((name) => told(fields[name]));
  // The rest of such an address is a document or a script.
  words.push(...told(fields.url).map((url) => bareUrl(url.replace(/^(\s*(?:data|javascript):).*/is, `$1${HIDDEN}`))));
  return words.length > 0 ? [words.join(' ')] : [];
}

/** A line for each step. With `seenLines`, the last snapshot, it names the targets; without, it quotes no text at all. */
export function describeSteps(steps: Step[], seenLines?: readonly string[]): string[] {
  const lines = steps.slice(0, MAX_STEPS_TOLD).map((step) => {
    const words = seenLines ? [targetOf(step, seenLines), valueOf(step)] : [parseRef(step.ref ?? '')];
    return [step.action, ...words].filter(Boolean).join(' ');
  });
  return steps.length > MAX_STEPS_TOLD ? [...lines, `and ${steps.length - MAX_STEPS_TOLD} more steps`] : lines;
}

function targetOf({ ref: given, text, x, y }: Step, seenLines: readonly string[]): string | undefined {
  const ref = parseRef(given ?? '');
  if (ref) return nameOf(ref, seenLines) ?? ref;
  if (text !== undefined) return JSON.stringify(text);
  return x === undefined || y === undefined ? undefined : `at ${x}, ${y}`;
}

function nameOf(ref: string, seenLines: readonly string[]): string | undefined {
  const [asControl, asLink] = [` [${ref}]`, `](${ref})`];
  const line = seenLines.find((text) => text.includes(asControl) || text.includes(asLink));
  if (line === undefined) return undefined;
  const linkEnd = line.indexOf(asLink);
  if (linkEnd >= 0) return `link ${JSON.stringify(line.slice(line.lastIndexOf('[', linkEnd) + 1, linkEnd))}`;
  const before = line.slice(0, line.indexOf(asControl));
  return /\b[a-z]+( "([^"\\]|\\.)*")?$/.exec(before.slice(-MAX_FIELD_LENGTH))?.[0];
}

function valueOf({ action, value, expect }: Step): string | undefined {
  if (value === undefined) return undefined;
  // A password can be entered one key at a time.
  const isCharacter = action === 'press' && /^(shift\+)?(.|key.|digit.|numpad.)$/iu.test(value);
  if (action === 'fill' || action === 'type' || expect === 'value' || isCharacter) return HIDDEN;
  return action === 'press' || action === 'scroll' || action === 'dialog' ? value : JSON.stringify(value);
}
