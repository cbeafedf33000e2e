import { closest } from 'fastest-levenshtein';
import { WINDOW_VARIABLE } from '../../protocol/host';
import { SECRET_VARIABLE_PREFIX } from '../../protocol/secretVariables';
import type { Layer } from './layer';
import { findOption, OPTION_CATALOG, VARIABLE_PREFIX } from './optionCatalog';

export const CONFIG_VARIABLE = 'TILLER_CONFIG';

/** The environment is shared with other programs and other versions, so an unknown name is only a warning. */
export function readVariables(env: NodeJS.ProcessEnv, cwd: string, warn: (message: string) => void): Layer {
  const values: Record<string, unknown> = {};
  for (const [name, text] of Object.entries(env)) {
    if (!name.startsWith(VARIABLE_PREFIX) || name === CONFIG_VARIABLE || name === WINDOW_VARIABLE) continue;
    if (name.startsWith(SECRET_VARIABLE_PREFIX)) continue;
    const option = OPTION_CATALOG.find(({ variable }) => variable === name);
    if (option) {
      values[option.key] = text;
    } else {
      const nearest = closest(name.toUpperCase(), [CONFIG_VARIABLE, ...OPTION_CATALOG.map(({ variable }) => variable)]);
      warn(`The variable ${name} is not an option, and is ignored. Did you mean ${nearest}?`);
    }
  }
  return { values, baseDir: cwd, nameOf: (key) => `The variable ${findOption(key)?.variable ?? key}` };
}
