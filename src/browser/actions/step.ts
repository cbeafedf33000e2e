import * as z from 'zod';
import { TillerError } from '../../protocol/errors';
import type { Vault } from '../../protocol/vault';
import type { Settler } from '../settler';
import type { Turn } from '../turn';

const MAX_VALUE_LENGTH = 1_000_000;

const stepShape = {
  action: z.enum([
    ...(['click', 'dblclick', 'hover', 'focus', 'fill', 'type', 'select', 'check', 'uncheck'] as const),
    ...(['press', 'scroll', 'drag', 'upload', 'dialog', 'wait', 'assert'] as const),
  ]),
  ref: z.string().optional(),
  text: z.string().optional().describe('Visible text, in place of ref'),
  x: z.number().optional(),
  y: z.number().optional(),
  value: z.string().max(MAX_VALUE_LENGTH).optional(),
  to: z.string().optional().describe('drag: ref, text or "x,y"'),
  expect: z.enum(['text', 'visible', 'gone', 'value', 'url']).optional().describe('wait, assert'),
  timeoutMs: z.int().min(0).optional(),
  base64: z.string().optional().describe('upload: bytes; value is the name'),
  promptText: z.string().optional(),
};

export const stepSchema = z.strictObject(stepShape, {
  error: (issue) =>
    issue.code === 'unrecognized_keys'
      ? `Unrecognized key "${issue.keys.join('", "')}" (a step takes ${Object.keys(stepShape).join(', ')})`
      : undefined,
});

export type Step = z.output<typeof stepSchema>;

/** What an action needs from outside the browser: the decisions of policy. */
export interface Permissions {
  /** Returns the real path of a file that may be uploaded. */
  admitFile(path: string): Promise<string>;
  admitUrl(url: string): Promise<URL>;
  vault: Vault | undefined;
}

export interface StepContext {
  turn: Turn;
  step: Step;
  settler: Settler;
  permissions: Permissions;
}

export interface StepResult {
  /** Something the agent should know that no changed line would tell. */
  remark?: string;
  /** How long to wait for a first reaction, if this is the last step. */
  patienceMs?: number;
  /** The next step need not wait for the page. */
  isQuiet?: boolean;
}

export type Action = (context: StepContext) => Promise<StepResult>;

export function requireValue({ action, value }: Step, meaning: string): string {
  if (value === undefined) throw new TillerError('invalid_input', `${action} needs a value: ${meaning}.`);
  return value;
}
