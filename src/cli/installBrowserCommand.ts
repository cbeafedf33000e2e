import { Command } from 'commander';
import { addOptionFlags, optionsOf } from './optionFlags';

export function installBrowserCommand(): Command {
  const command = new Command('install-browser')
    .description('Install Chromium, unless there is a browser already.')
    .option('--force', 'Install it even if there is one.');
  return addOptionFlags(command).action(async ({ force = false }: { force?: boolean }) => {
    const { installBrowser } = await import('./installBrowser');
    await installBrowser(optionsOf(command).options.executablePath, force);
  });
}
