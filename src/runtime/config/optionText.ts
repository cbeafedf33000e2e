import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { OptionInfo } from './optionCatalog';

/** Resolves a path as a person types it, with `~` for the home folder. */
export function resolveTypedPath(path: string, baseDir: string): string {
  return resolve(
    baseDir,
    path.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
}

/** Chromium's switches hold commas and spaces of their own, so a list of switches parts only before a `--`. */
export function splitList(text: string): string[] {
  const separator = text.trimStart().startsWith('-') ? /[,\s](?=--)/ : ',';
  return text
    .split(separator)
    .map((item) => item.trim().replace(/,$/, ''))
    .filter((item) => item !== '');
}

/** Reads typed text as the option's kind. Text that does not fit is returned as it is, for the schema to refuse. */
export function valueFromText(option: OptionInfo, typed: string): unknown {
  const text = typed.trim();
  switch (option.kind) {
    case 'boolean':
      if (/^(true|1|yes|on)$/i.test(text)) return true;
      return /^(false|0|no|off)$/i.test(text) ? false : text;
    case 'number':
      return /^-?\d+$/.test(text) ? Number(text) : text;
    case 'choice':
      return option.choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? text;
    case 'list':
      return splitList(text);
    case 'path':
    case 'text':
      return text;
  }
}
