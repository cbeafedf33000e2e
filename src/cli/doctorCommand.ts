import { Command } from 'commander';
import { addOptionFlags, layersOf } from './optionFlags';

export function doctorCommand(): Command {
  const command = new Command('doctor').description(
    'Check the configuration, data folder, port, browser, sandbox and keychain.',
  );
  return addOptionFlags(command).action(async () => {
    const { formatChecks, runDoctor } = await import('../runtime/doctor');
    const checks = await runDoctor(layersOf(command));
    console.log(formatChecks(checks));
    if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
  });
}
