import type { Command } from 'commander';
import { forShell } from '../policy/quoting';
import { TillerError } from '../protocol/errors';
import { flagsGivenTo } from './optionFlags';

/** A connection that died without a word would otherwise keep its browsers for ever. */
const IDLE_EXIT_MS = 3_600_000;
/** No terminal, which would change the bytes, and no question, which nobody could answer. */
const SSH_FLAGS = ['-T', '-o', 'BatchMode=yes', '-o', 'ServerAliveInterval=15'];

interface Flags {
  ssh?: string;
  sshOption?: string[];
  remoteCommand?: string;
  workspace?: string;
  idleExitMs?: string;
}

export function printMcpConfig(command: Command): void {
  const { ssh, sshOption = [], remoteCommand = 'tiller', workspace, ...flags } = command.opts<Flags>();
  const idleExitMs = flags.idleExitMs ?? (ssh === undefined ? undefined : IDLE_EXIT_MS);
  const args = [
    'mcp',
    ...(workspace === undefined ? [] : [`--workspace=${workspace}`]),
    ...(idleExitMs === undefined ? [] : [`--idle-exit-ms=${idleExitMs}`]),
    ...flagsGivenTo(command),
  ];
  if (ssh !== undefined && !/^[^\s-]\S*$/.test(ssh)) {
    throw new TillerError(
      'invalid_input',
      '--ssh takes a host, user@host or ssh://user@host:port. Use --ssh-option for more.',
    );
  }
  const options = sshOption.flatMap((option) => ['-o', option]);
  // The other machine's shell reads the command, which is meant for it, and the arguments, which are not.
  const overSsh = ssh && {
    command: 'ssh',
    args: [...SSH_FLAGS, ...options, ssh, [remoteCommand, ...args.map(asWord)].join(' ')],
  };
  console.log(JSON.stringify({ mcpServers: { tiller: overSsh ?? { command: 'tiller', args } } }, undefined, 2));
}

function asWord(text: string): string {
  return /^[\w=:,./@-]+$/.test(text) ? text : forShell(text);
}
