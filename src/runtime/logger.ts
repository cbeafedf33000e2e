import type { LogFields, Logger } from '../protocol/host';
import type { Options } from '../protocol/options';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
const MASK = '***';

const SECRET_WORD = 'token|secret|password|passwd|authorization|cookies?|credentials?|api[-_]?key';
const SECRET_FIELD = new RegExp(`(${SECRET_WORD})$`, 'i');

/** Each pattern's first group stays, and the rest of its match is masked. */
const SECRET_PATTERNS = [
  /(\/\/)[^\s/?#"]+(?=@)/g,
  /(\bauthorization: *|\bcookie: *)[^\r\n]+/gi,
  /(\bbearer +)(?!token\b)[\w.~+/=-]+/gi,
  /(--token +)[^\s"']+/g,
  new RegExp(`((?:${SECRET_WORD})(?:=|%3D))(?:"[^"]*"|'[^']*'|[^\\s&#"']+)`, 'gi'),
  new RegExp(`((?:${SECRET_WORD})": *")(?:[^"\\\\]|\\\\.)*`, 'gi'),
];

function maskSecrets(text: string): string {
  return SECRET_PATTERNS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** Writes line breaks and terminal controls as JSON escapes. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (character) => {
    if (character === '\n') return '\\n';
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** Makes text fit for a log: one line, with tokens, passwords and URL credentials masked. */
export function scrubSecrets(text: string): string {
  return oneLine(maskSecrets(text));
}

function maskFields(fields: LogFields): LogFields {
  const masked: LogFields = {};
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    if (SECRET_FIELD.test(name)) masked[name] = MASK;
    else masked[name] = typeof value === 'string' ? maskSecrets(value) : value;
  }
  return masked;
}

function textLine(time: string, level: string, message: string, fields: LogFields): string {
  const pairs = Object.entries(fields).map(([name, value]) => {
    const text = String(value);
    return `${name}=${/^[^\s"=]+$/.test(text) ? text : JSON.stringify(text)}`;
  });
  return [time, level.toUpperCase(), message, ...pairs].join(' ');
}

function jsonLine(time: string, level: string, message: string, fields: LogFields): string {
  const own = { time, level, message };
  // The entry's own keys come first, and no field may replace them.
  return JSON.stringify({ ...own, ...fields, ...own });
}

/** `write` gets each entry as one line, without a line ending. */
export function createLogger(options: Pick<Options, 'logLevel' | 'logFormat'>, write: (line: string) => void): Logger {
  const format = options.logFormat === 'json' ? jsonLine : textLine;
  const logAt =
    (level: keyof Logger) =>
    (message: string, fields: LogFields = {}): void => {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(options.logLevel)) return;
      write(oneLine(format(new Date().toISOString(), level, maskSecrets(message), maskFields(fields))));
    };
  return { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
}
