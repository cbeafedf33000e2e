import { join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import type { AuditVerdict } from '../../protocol/audit';
import { readIfPresent } from '../plainFiles';
import {
  HEAD_NAME,
  linesOf,
  LOG_NAME,
  parseEntry,
  parseHead,
  rotatedFiles,
  rotatedName,
  type Head,
} from './auditFormat';
import { ChainCheck } from './chainCheck';

const MAX_PROBLEMS = 50;
const MAX_READINGS = 20;
/** The editor's extensions share the thread. */
const LINES_AT_A_TIME = 500;

interface LogFile {
  name: string;
  number: number;
  text: string;
}

interface Reading {
  head: Head | undefined;
  /** The oldest first. The last is the present one, which is empty if it is missing. */
  files: LogFile[];
}

/** Checks the whole log. It changes nothing and takes no lock, so it works on a copy and beside running runtimes. */
export async function verifyAudit(dataDir: string): Promise<AuditVerdict> {
  const { head, files } = await readSteadily(dataDir);
  const chain = new ChainCheck();
  if (!head && files.every(({ text }) => text === '')) {
    chain.report({
      kind: 'absent',
      file: LOG_NAME,
      message: 'There is no log. Nothing was done yet, or it was deleted.',
    });
  } else {
    await checkFiles(chain, files, head);
    if (!head) {
      const message = 'It is missing or damaged, so the log may be cut off.';
      chain.report({ kind: 'head', file: HEAD_NAME, message });
    }
  }
  const { entries, last, problems } = chain;
  return {
    isWhole: problems.length === 0,
    entries,
    last: entries > 0 && last ? { seq: last.seq, hash: last.hash } : undefined,
    problems: problems.slice(0, MAX_PROBLEMS),
    problemCount: problems.length,
  };
}

/** The head is read first, so the log can only be ahead of it. A rotation meanwhile spoils the reading. */
async function readSteadily(dataDir: string): Promise<Reading> {
  for (let attempt = 1; ; attempt++) {
    const numbers = rotatedFiles(dataDir);
    const head = await readHead(dataDir);
    const present = { name: LOG_NAME, number: Math.max((numbers.at(-1) ?? 0) + 1, head?.file ?? 1) };
    const named = [...numbers.map((number) => ({ name: rotatedName(number), number })), present];
    const read = async (file: typeof present): Promise<LogFile> => ({
      ...file,
      text: (await readIfPresent(join(dataDir, file.name))) ?? '',
    });
    const files = await Promise.all(named.map(read));
    if (attempt === MAX_READINGS || rotatedFiles(dataDir).join() === numbers.join()) return { head, files };
  }
}

/** A read that meets a write may see half of each, so two must agree. */
async function readHead(dataDir: string): Promise<Head | undefined> {
  let text = await readIfPresent(join(dataDir, HEAD_NAME));
  for (let attempt = 1; attempt < MAX_READINGS; attempt++) {
    const earlier = text;
    text = await readIfPresent(join(dataDir, HEAD_NAME));
    if (text === earlier) break;
  }
  return parseHead(text ?? '');
}

/** As the latest rotation left it. A crash may have kept that from deleting the file before. */
function oldestKept(files: LogFile[]): number {
  const told = files.map(({ text }) => parseEntry(linesOf(text.slice(0, 1000))[0] ?? '')?.oldestFile);
  const oldest = told.at(-1) ?? told.findLast((number) => number !== undefined) ?? 1;
  // Without the present file's word, the one file that its rotation dropped is not held against the log.
  return told.at(-1) === undefined && oldest > 1 ? Math.min(oldest + 1, files[0]?.number ?? 1) : oldest;
}

async function checkFiles(chain: ChainCheck, files: LogFile[], head: Head | undefined): Promise<void> {
  let expected = Math.min(oldestKept(files), files[0]?.number ?? 1);
  if (expected > 1) chain.forgetLast();
  for (const file of files) {
    if (file.number > expected) {
      const others = file.number - expected > 1 ? `, and so are those up to ${rotatedName(file.number - 1)}` : '';
      chain.report({ kind: 'removed', file: rotatedName(expected), message: `This file is missing${others}.` });
      chain.forgetLast();
    }
    const lineCount = await checkLines(chain, file, head);
    if (file.name === LOG_NAME && head) chain.end(head.seq, { file: file.name, line: lineCount + 1 });
    expected = file.number + 1;
  }
}

async function checkLines(chain: ChainCheck, { name, number, text }: LogFile, head: Head | undefined): Promise<number> {
  const lines = linesOf(text);
  const fragment = lines.pop();
  const isFirstKept = chain.last === undefined;
  if (isFirstKept && parseEntry(lines[0] ?? fragment ?? '')?.file !== number) {
    chain.report({ kind: 'removed', file: name, line: 1, message: 'The entry that began this file is missing.' });
  }
  const check = (line: string, index: number): void => {
    const place = { file: name, line: index + 1 };
    const entry = chain.add(line, place);
    if (entry && entry.seq === head?.seq && entry.hash !== head.hash) {
      chain.report({ kind: 'edited', ...place, message: `This entry is not the one that ${HEAD_NAME} names.` });
    }
  };
  for (const [index, line] of lines.entries()) {
    check(line, index);
    if (index % LINES_AT_A_TIME === 0) await pause();
  }
  // Past the head, half a line is a write that is under way or that a crash ended. Short of it, the log is cut off.
  if (!fragment || (name === LOG_NAME && !parseEntry(fragment))) return lines.length;
  check(fragment, lines.length);
  return lines.length + 1;
}
