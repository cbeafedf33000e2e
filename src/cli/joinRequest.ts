import type { Command } from 'commander';
import { WINDOW_VARIABLE } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { JoinRequest } from '../runtime/joinRuntime';
import { givenOptions } from './optionFlags';

/** These say where to look, or concern only this process. Any other flag would be lost on a runtime that is running. */
const JOINING_FLAGS: ReadonlySet<string> = new Set<keyof Options>(['dataDir', 'tools', 'logLevel', 'logFormat']);

/** Which runtime a command should join. Undefined if its flags ask for one of its own. */
export function joinRequest(command: Command, { dataDir, tools }: Options): JoinRequest | undefined {
  const { configFile, explicit } = givenOptions(command);
  const mayJoin = configFile === undefined && Object.keys(explicit).every((key) => JOINING_FLAGS.has(key));
  return mayJoin ? { dataDir, tools, folder: process.cwd(), windowId: process.env[WINDOW_VARIABLE] } : undefined;
}
