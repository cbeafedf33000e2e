import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { TillerError } from '../protocol/errors';

/** One line that is not shown: from a terminal's prompt, or all of standard input. It reads little past `maxBytes`. */
export function readHidden(prompt: string, maxBytes: number): Promise<string> {
  return process.stdin.isTTY ? ask(prompt) : readPiped(maxBytes);
}

async function ask(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // This turns the terminal's echo off, so the prompt comes after it.
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  process.stderr.write(prompt);
  try {
    for await (const line of lines) return line;
    throw new TillerError('cancelled', 'Nothing was entered.');
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

async function readPiped(maxBytes: number): Promise<string> {
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += String(chunk);
    if (text.length > 2 * maxBytes) break;
  }
  return text.replace(/^\ufeff|\r?\n$/g, '');
}
