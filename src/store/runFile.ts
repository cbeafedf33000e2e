import { readFile, stat } from 'node:fs/promises';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { hasCode, messageOf, TillerError } from '../protocol/errors';
import { RUN_VERSION, runSchema, type Run } from './runFormat';

const MAX_FILE_MIB = 20;
const ISSUES_SHOWN = 3;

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

/** It takes comments and trailing commas, which people add as they edit. */
export async function readRunFile(path: string): Promise<Run> {
  const content = parseJson(await readText(path), path);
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
  const problems = parsed.error.issues
    .slice(0, ISSUES_SHOWN)
    .map((issue) => [toDotPath(issue.path), issue.message].filter(Boolean).join(': '));
  throw new TillerError(
    'invalid_input',
    `${path} is not a valid run. ${problems.join('; ')}. Mend it, or export it again.`,
  );
}

async function readText(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    // A pipe or a device would be read for ever.
    if (!stats.isFile()) throw new TillerError('invalid_input', `${path} is not a plain file. Check the path.`);
    if (stats.size > MAX_FILE_MIB * 1024 * 1024) {
      throw new TillerError(
        'too_large',
        `${path} is larger than a run's limit of ${MAX_FILE_MIB} MiB. Check the path.`,
      );
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (error instanceof TillerError) throw error;
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) {
      throw new TillerError('not_found', `There is no file ${path}. Check the path.`);
    }
    const isMisencoded = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA');
    const cause = isMisencoded ? 'it is not UTF-8 text. Save it as UTF-8' : messageOf(error);
    throw new TillerError('invalid_input', `Cannot read ${path}: ${cause}.`, { cause: error });
  }
}

function parseJson(text: string, path: string): unknown {
  if (text.includes('\0')) throw new TillerError('invalid_input', `${path} is not UTF-8 text. Save it as UTF-8.`);
  const errors: ParseError[] = [];
  let content: unknown;
  try {
    content = parse(text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new TillerError('invalid_input', `${path} is nested too deeply to be a run. Check the path.`);
  }
  const [first] = errors;
  if (!first) return content;
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  const cause =
    text.trim() === '' ? 'is empty' : `is not valid JSON at line ${line} (${printParseErrorCode(first.error)})`;
  throw new TillerError('invalid_input', `${path} ${cause}. Mend it, or export it again.`);
}
