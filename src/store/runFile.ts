import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { describeIssues } from './describeIssues';
import { parseExportedJson, readExportedText } from './exportedJson';
import { RUN_VERSION, runSchema, type Run } from './runFormat';

const MAX_FILE_MIB = 20;

const headSchema = z.object({ format: z.literal('tiller-run'), version: z.unknown().optional() });

/** One line for each field of a step, so that it is easy to edit and to compare. */
export function runFileText({ steps, ...head }: Run): string {
  const fields = (object: object, indent: string): string[] =>
    Object.entries(object)
      .filter(([, value]) => value !== undefined)
      .map(
        ([key, value]) => `${indent}"${key}": ${key === 'checks' ? listOnLines(value, indent) : JSON.stringify(value)}`,
      );
  const written = steps.map((step) => `    {\n${fields(step, '      ').join(',\n')}\n    }`);
  return `{\n${fields(head, '  ').join(',\n')},\n  "steps": [\n${written.join(',\n')}\n  ]\n}\n`;
}

function listOnLines(items: unknown, indent: string): string {
  const lines = [items].flat().map((item) => `${indent}  ${JSON.stringify(item)}`);
  return `[\n${lines.join(',\n')}\n${indent}]`;
}

export async function readRunFile(path: string): Promise<Run> {
  const content = parseExportedJson(await readExportedText(path, MAX_FILE_MIB), path);
  const head = headSchema.safeParse(content).data;
  if (!head) {
    const remedy = 'Export one with browser_trace, or with "Tiller: Export Run".';
    throw new TillerError('invalid_input', `${path} is not a run: it has no "format": "tiller-run". ${remedy}`);
  }
  if (typeof head.version === 'number' && head.version > RUN_VERSION) {
    const cause = `${path} has version ${head.version}, and this Tiller reads up to ${RUN_VERSION}.`;
    throw new TillerError('unsupported', `${cause} Update Tiller.`);
  }
  const parsed = runSchema.safeParse(content);
  if (parsed.success) return parsed.data;
  const problems = describeIssues(parsed.error);
  throw new TillerError('invalid_input', `${path} is not a valid run. ${problems}. Mend it, or export it again.`);
}
