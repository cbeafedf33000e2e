import envPaths from 'env-paths';

export const CONFIG_FILE_NAMES = ['tiller.config.json', 'tiller.config.toml'] as const;

export function userFolders(): { config: string; data: string } {
  return envPaths('tiller', { suffix: '' });
}
