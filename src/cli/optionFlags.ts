import { Option, type Command } from 'commander';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import { loadOptions, type OptionLayers } from '../runtime/config/loadOptions';
import { OPTION_CATALOG, type OptionInfo } from '../runtime/config/optionCatalog';
import { valueFromText } from '../runtime/config/optionText';
import { createLogger } from '../runtime/logger';
import { collectList } from './repeatedFlags';

/** No flag has a default of commander's, so a value is present only if it was given. The schema checks it later. */
function flagsFor(option: OptionInfo): Option[] {
  const { flag, kind, description, defaultValue } = option;
  if (kind === 'boolean') {
    const negation = flag.replace('--', '--no-');
    return [new Option(flag, `${description} Undone by ${negation}.`), new Option(negation).hideHelp()];
  }
  if (kind === 'list') {
    return [new Option(`${flag} <list>`, `${description} May be repeated.`).argParser(collectList)];
  }
  const choices = kind === 'choice' ? ` One of ${option.choices.join(', ')}.` : '';
  const fallback = defaultValue === undefined ? '' : ` Default: ${JSON.stringify(defaultValue)}.`;
  const withValue = new Option(`${flag} <${kind}>`, description + choices + fallback);
  return [withValue.argParser((text) => valueFromText(option, text))];
}

/** Gives a command `--config`, and a flag for every option. */
export function addOptionFlags(command: Command): Command {
  command.option('--config <path>', 'A JSON or TOML config file, in place of the one in your config folder.');
  for (const flag of OPTION_CATALOG.flatMap(flagsFor)) command.addOption(flag);
  return command;
}

/** The option flags that were really given, to this command or to one above it. */
export function givenOptions(command: Command): { configFile?: string; explicit: Record<string, unknown> } {
  const given = command.optsWithGlobals<Record<string, unknown>>();
  const keys = OPTION_CATALOG.map(({ key }) => key).filter((key) => given[key] !== undefined);
  const explicit = Object.fromEntries(keys.map((key) => [key, given[key]]));
  return typeof given.config === 'string' ? { configFile: given.config, explicit } : { explicit };
}

/** The same flags again, for another process. */
export function flagsGivenTo(command: Command): string[] {
  const { configFile, explicit } = givenOptions(command);
  const flags = OPTION_CATALOG.flatMap(({ key, flag }) => {
    const value = explicit[key];
    if (typeof value === 'boolean') return value ? flag : flag.replace('--', '--no-');
    return [value ?? []].flat().map((item: unknown) => `${flag}=${String(item)}`);
  });
  return configFile === undefined ? flags : [`--config=${configFile}`, ...flags];
}

/** On the command line, the working folder is the workspace. */
export function layersOf(command: Command): OptionLayers {
  const cwd = process.cwd();
  return { ...givenOptions(command), env: process.env, workspaceDirs: [cwd], cwd };
}

/** Loads a command's options, and makes its logger, which has logged any warnings about them. */
export function optionsOf(command: Command): { options: Options; log: Logger } {
  const { options, warnings } = loadOptions(layersOf(command));
  // The console ignores a closed pipe, where a plain write to standard error would end the process.
  const log = createLogger(options, (line) => console.error(line));
  for (const warning of warnings) log.warn(warning);
  return { options, log };
}
