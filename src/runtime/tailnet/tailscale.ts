import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import * as z from 'zod';
import { hasCode, messageOf, TillerError } from '../../protocol/errors';
import { parseJson } from '../../store/plainFiles';

const MAC_APP = '/Applications/Tailscale.app/Contents/MacOS/Tailscale';
const ANSWER_LIMIT_MS = 10_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** Ends the command when its input closes, so that a Tiller that is killed leaves no port published. */
const TIED_TO_INPUT = 'exec 3<&0; "$@" & child=$!; (read -r _ <&3; kill $child) >/dev/null 2>&1 & wait $child';

const nodeSchema = z.object({
  HostName: z.string(),
  DNSName: z.string().transform((name) => name.replace(/\.$/, '').toLowerCase()),
  TailscaleIPs: z.array(z.string()).nullish(),
  Online: z.boolean().optional(),
});
const statusSchema = z.object({
  BackendState: z.string(),
  Self: nodeSchema.nullish(),
  Peer: z.record(z.string(), nodeSchema).nullish(),
});
const whoisSchema = z.object({
  Node: z.object({ Tags: z.array(z.string()).nullish() }),
  UserProfile: z.object({ LoginName: z.string() }),
});

export type TailnetNode = z.output<typeof nodeSchema>;

function command(): string {
  return process.platform === 'darwin' && existsSync(MAC_APP) ? MAC_APP : 'tailscale';
}

/** Away from a terminal, the Mac app opens its window unless it is told to be the command. */
function runOptions(): { env: NodeJS.ProcessEnv; windowsHide: boolean } {
  return { env: { ...process.env, TAILSCALE_BE_CLI: '1' }, windowsHide: true };
}

async function ask(...args: string[]): Promise<unknown> {
  const { stdout } = await promisify(execFile)(command(), args, {
    ...runOptions(),
    timeout: ANSWER_LIMIT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  return parseJson(stdout);
}

export async function readTailnet(): Promise<{ self: TailnetNode; peers: TailnetNode[] }> {
  const answer = await ask('status', '--json').catch((error: unknown) => {
    const cause = hasCode(error, 'ENOENT') ? 'The tailscale command is not on PATH.' : messageOf(error).trim();
    throw new TillerError('invalid_config', `${cause} Install Tailscale, and run tailscale up.`);
  });
  const { BackendState: state = 'not understood', Self, Peer } = statusSchema.safeParse(answer).data ?? {};
  if (state === 'Running' && Self) return { self: Self, peers: Object.values(Peer ?? {}) };
  throw new TillerError('invalid_config', `Tailscale is not connected: its state is ${state}. Run tailscale up.`);
}

/** Undefined for an address outside the tailnet, and for a tagged machine, which stands for no person. */
export async function loginAt(address: string): Promise<string | undefined> {
  const { Node, UserProfile } =
    whoisSchema.safeParse(await ask('whois', '--json', address).catch(() => undefined)).data ?? {};
  return Node?.Tags?.length ? undefined : UserProfile?.LoginName;
}

/** Runs `tailscale serve` or `funnel` in the foreground, where it lasts as long as its process. Returns how to end it. */
export function publish(way: 'serve' | 'funnel', origin: string): Promise<() => void> {
  const args = [way, '--https=443', origin];
  const isWindows = process.platform === 'win32';
  const child = isWindows
    ? spawn(command(), args, runOptions())
    : spawn('/bin/sh', ['-c', TIED_TO_INPUT, 'sh', command(), ...args], runOptions());
  const end = (): void => {
    if (isWindows) child.kill();
    else child.stdin.destroy();
  };
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = (): void => {
      end();
      reject(new TillerError('listen_failed', `tailscale ${way} did not publish the port. It said: ${output.trim()}`));
    };
    const timer = setTimeout(fail, ANSWER_LIMIT_MS);
    const read = (text: string): void => {
      output = (output + text).slice(-2000);
      if (!/^Available /m.test(output)) return;
      clearTimeout(timer);
      resolve(end);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', read);
    child.on('error', fail).on('close', () => {
      clearTimeout(timer);
      fail();
    });
  });
}
