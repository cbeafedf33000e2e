import { extname } from 'node:path';
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { parse as parseTomlText, TomlError } from 'smol-toml';
import { TillerError } from '../protocol/errors';
import { readTextFile } from './readTextFile';

/** What pasting from a page, a chat or a word processor leaves in a line, and a parser's words do not explain. */
const PASTE_FAULTS: [RegExp, string][] = [
  [/^\s*```/, 'Delete the ``` lines around the options.'],
  [/[\u2018\u2019\u201c\u201d]/, 'Replace its curly quotes with straight ones.'],
  [/[^\P{Zs} ]|\p{Cf}/u, 'It has a no-break space or an invisible character. Type the line again.'],
];

function adviceFor(lineText: string, cause: string): string {
  if (/escape|unicode/i.test(cause)) return 'In a path, write each \\ as \\\\ or as /.';
  return PASTE_FAULTS.find(([pattern]) => pattern.test(lineText))?.[1] ?? 'Correct that line.';
}

/** Names the line and never quotes it, because it could hold a token. */
function syntaxError(path: string, text: string, line: number, cause: string): TillerError {
  const advice = adviceFor(text.split('\n')[line - 1] ?? '', cause);
  return new TillerError('invalid_config', `${path}, line ${line}: ${cause}. ${advice}`);
}

function parseJson(path: string, text: string): Record<string, unknown> {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).split(/(?=[A-Z])/);
    throw syntaxError(path, text, lineAt(errors[0].offset), `not valid JSON (${words.join(' ').toLowerCase()})`);
  }
  if (!root) return {};
  if (root.type !== 'object') {
    throw syntaxError(path, text, lineAt(root.offset), 'expected the options between { and }');
  }

  const valueOf = (node: Node): unknown => {
    if (node.type === 'array') return node.children?.map(valueOf);
    if (node.type !== 'object') return node.value;
    const values = new Map<string, unknown>();
    for (const property of node.children ?? []) {
      const [keyNode, valueNode] = property.children ?? [];
      const key = String(keyNode?.value);
      if (values.has(key)) {
        throw syntaxError(path, text, lineAt(property.offset), `${JSON.stringify(key)} is set twice`);
      }
      values.set(key, valueNode && valueOf(valueNode));
    }
    return Object.fromEntries(values);
  };
  // The root is an object.
  return valueOf(root) as Record<string, unknown>;
}

function parseToml(path: string, text: string): Record<string, unknown> {
  try {
    return parseTomlText(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [summary = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
    throw syntaxError(path, text, error.line, `not valid TOML (${summary})`);
  }
}

/** Reads TOML, or JSON with comments, as a person wrote it. `role` says what it is for, such as "config file". */
export function readSettingsFile(path: string, role: string): Record<string, unknown> {
  const text = readTextFile(path, role).replace(/\r\n?/g, '\n');
  const values = extname(path).toLowerCase() === '.toml' ? parseToml(path, text) : parseJson(path, text);
  delete values.$schema;
  return values;
}
