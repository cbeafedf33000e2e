import { join, resolve } from 'node:path';
import { TillerError } from '../../protocol/errors';
import { optionsSchema, type Options } from '../../protocol/options';
import { readTextFile } from '../../store/readTextFile';
import { findConfigFile, readConfigFile } from './configFile';
import { parseLayer, type Layer } from './layer';
import { findOption } from './optionCatalog';
import { resolveTypedPath } from './optionText';
import { CONFIG_FILE_NAMES, userFolders } from './userFolders';
import { CONFIG_VARIABLE, readVariables } from './variables';
import { readWorkspaceLayer } from './workspaceRules';

export interface OptionLayers {
  /** Takes the place of the file in the user's config folder. */
  configFile?: string;
  env: NodeJS.ProcessEnv;
  /** The flags or user settings that were really set. */
  explicit: Record<string, unknown>;
  workspaceDirs?: readonly string[];
  workspaceSettings?: Record<string, unknown>;
  cwd: string;
}

/** Lays a trusted layer over the options. `token` and `tokenFile` are one choice, so either replaces both. */
function overlay(options: Options, layer: Layer): Options {
  const given = parseLayer(layer);
  if (given.token !== undefined && given.tokenFile !== undefined) {
    throw new TillerError('invalid_config', `${layer.nameOf('tokenFile')} is set beside a token. Keep one of them.`);
  }
  const choosesToken = given.token !== undefined || given.tokenFile !== undefined;
  return { ...options, ...(choosesToken && { token: undefined, tokenFile: undefined }), ...given };
}

function readToken(path: string): string {
  const token = readTextFile(path, 'token file').trim();
  if (token === '') throw new TillerError('invalid_config', `The token file ${path} is empty. Put the token in it.`);
  if (!/^\S+$/.test(token)) {
    throw new TillerError('invalid_config', `The token file ${path} must hold one token, with no spaces, and no more.`);
  }
  return token;
}

function nameOfExplicit(key: string): string {
  const flag = findOption(key)?.flag;
  return flag ? `The setting tiller.${key} or the flag ${flag}` : `The setting tiller.${key}`;
}

/** Merges defaults, the user's file, the workspace, variables and explicit values. Later ones win. */
export function loadOptions(layers: OptionLayers): { options: Options; warnings: string[] } {
  const { cwd, env } = layers;
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const folders = userFolders();
  // Compiling a parser would cost more than this one use of it.
  let options: Options = { ...optionsSchema.parse({}, { jitless: true }), dataDir: folders.data };

  const chosenFile = layers.configFile ?? env[CONFIG_VARIABLE]?.trim();
  const userFile = chosenFile ? resolveTypedPath(chosenFile, cwd) : findConfigFile(folders.config);
  if (userFile) options = overlay(options, readConfigFile(userFile));

  const context = { warn, userFile: userFile ?? join(folders.config, CONFIG_FILE_NAMES[0]) };
  for (const dir of layers.workspaceDirs ?? []) {
    const file = findConfigFile(resolve(cwd, dir));
    if (!file || file === userFile) continue;
    const request = readWorkspaceLayer(readConfigFile(file), context);
    options = { ...options, ...request.free, ...request.narrow(options) };
  }
  const settings = readWorkspaceLayer(
    { values: layers.workspaceSettings ?? {}, baseDir: cwd, nameOf: (key) => `The workspace setting tiller.${key}` },
    context,
  );
  options = { ...options, ...settings.free };

  options = overlay(options, readVariables(env, cwd, warn));
  options = overlay(options, { values: layers.explicit, baseDir: cwd, nameOf: nameOfExplicit });
  // The editor shows a workspace setting as the one in force, so its narrowing must hold over user settings too.
  options = { ...options, ...settings.narrow(options) };

  if (options.tokenFile !== undefined) options.token = readToken(options.tokenFile);
  return { options, warnings };
}
