import { readFile, stat } from 'node:fs/promises';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { hasCode, messageOf, TillerError } from '../protocol/errors';

// For the files that Tiller exports, and that a person may edit before they come back.

export async function readExportedText(path: string, maxMiB: number): Promise<string> {
  try {
    const stats = await stat(path);
    // A pipe or a device would be read for ever.
    if (!stats.isFile()) throw new TillerError('invalid_input', `${path} is not a plain file. Check the path.`);
    if (stats.size > maxMiB * 1024 * 1024) {
      throw new TillerError('too_large', `${path} is larger than the limit of ${maxMiB} MiB. Check the path.`);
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

/** It takes comments and trailing commas, which people add as they edit. An error never repeats the text. */
export function parseExportedJson(text: string, path: string): unknown {
  if (text.includes('\0')) throw new TillerError('invalid_input', `${path} is not UTF-8 text. Save it as UTF-8.`);
  const errors: ParseError[] = [];
  let content: unknown;
  try {
    content = parse(text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new TillerError('invalid_input', `${path} is nested too deeply. Check the path.`);
  }
  const [first] = errors;
  if (!first) return content;
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  const cause =
    text.trim() === '' ? 'is empty' : `is not valid JSON at line ${line} (${printParseErrorCode(first.error)})`;
  throw new TillerError('invalid_input', `${path} ${cause}. Mend it, or export it again.`);
}
