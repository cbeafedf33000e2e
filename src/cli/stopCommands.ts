import { Command } from 'commander';
import type { KillSwitch } from '../store/killSwitch';
import { addOptionFlags, optionsOf } from './optionFlags';

async function killSwitchOf(command: Command): Promise<{ killSwitch: KillSwitch; dataDir: string }> {
  const { options, log } = optionsOf(command);
  const { KillSwitch } = await import('../store/killSwitch');
  return { killSwitch: new KillSwitch(options.dataDir, log), dataDir: options.dataDir };
}

/** Both work on the data folder, so they need no runtime and reach every one. */
export function stopCommand(): Command {
  const command = new Command('stop').description('Stop every agent, in every runtime, until you resume.');
  return addOptionFlags(command).action(async () => {
    const { killSwitch, dataDir } = await killSwitchOf(command);
    await killSwitch.stop({ caller: 'tiller stop' });
    console.log(
      `Every agent that uses ${dataDir} is stopped, and issued tokens are revoked. tiller resume ends the stop.`,
    );
  });
}

export function resumeCommand(): Command {
  const command = new Command('resume').description('Let agents work again after a stop.');
  return addOptionFlags(command).action(async () => {
    const { killSwitch, dataDir } = await killSwitchOf(command);
    const wasStopped = await killSwitch.resume({ caller: 'tiller resume' });
    console.log(wasStopped ? 'Agents may work again.' : `The agents that use ${dataDir} were not stopped.`);
  });
}
