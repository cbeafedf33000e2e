import * as z from 'zod';
import { describeEntry, describeVerdict } from '../../protocol/audit';
import { PANEL_INPUTS } from '../../protocol/uiCommands';
import { entrySchema } from '../../store/audit/auditFormat';
import { defineCommand, type CommandInfo } from '../command';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 10_000;
const OVERSIGHT = { effect: 'read', isQuick: true, isListed: false, isOversight: true } satisfies Partial<CommandInfo>;

export const auditList = defineCommand({
  ...OVERSIGHT,
  name: 'audit_list',
  title: 'The audit log',
  description: 'The latest entries of the audit log, the oldest first. Needs the scope admin.',
  input: { limit: z.int().min(1).max(MAX_LIMIT).optional() },
  output: () => ({ entries: z.array(entrySchema) }),
  scope: () => 'admin',
  async run({ options }, { limit = DEFAULT_LIMIT }) {
    const entries = await (await import('../../store/audit/readAudit')).readAudit(options.dataDir, limit);
    return { text: entries.map(describeEntry).join('\n'), data: { entries } };
  },
});

export const auditVerify = defineCommand({
  ...OVERSIGHT,
  name: 'audit_verify',
  title: 'Verify the audit log',
  description: 'Whether the audit log is whole, and where it is not. Needs the scope admin.',
  input: PANEL_INPUTS.audit_verify,
  output: () => ({
    isWhole: z.boolean(),
    entries: z.int(),
    last: z.object({ seq: z.int(), hash: z.string() }).optional(),
    problems: z.array(z.object({ kind: z.string(), file: z.string(), line: z.int().optional(), message: z.string() })),
    problemCount: z.int(),
  }),
  scope: () => 'admin',
  async run({ options }) {
    const verdict = await (await import('../../store/audit/verifyAudit')).verifyAudit(options.dataDir);
    return { text: describeVerdict(verdict), data: { ...verdict } };
  },
});
