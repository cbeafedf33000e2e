import { isIPv4 } from 'node:net';
import type { Command } from 'commander';
import * as z from 'zod';
import { DEFAULT_PORT } from '../faces/http/listen';
import { TillerError } from '../protocol/errors';
import { readTailnet, type TailnetNode } from '../runtime/tailnet/tailscale';
import { discoveredFile } from '../store/discovered';
import { optionsOf } from './optionFlags';
import { printResult, type Printable } from './printResult';

const ANSWER_LIMIT_MS = 3000;

const healthSchema = z.object({ name: z.literal('tiller'), version: z.string() });

interface Found {
  name: string;
  url: string;
  version: string;
}

export function discover(wanted: string | undefined, command: Command): Promise<void> {
  const { options } = optionsOf(command);
  const { json = false, served = false } = command.opts<{ json?: boolean; served?: boolean }>();
  const finding = async (): Promise<Printable> => {
    const peers = (await readTailnet()).peers.filter((peer) => peer.Online && isNamed(peer, wanted));
    const urlOf = served ? servedUrl : (peer: TailnetNode) => directUrl(peer, options.port ?? DEFAULT_PORT);
    const runtimes = (await Promise.all(peers.map((peer) => probe(peer.HostName, urlOf(peer))))).flat();
    const lines = runtimes.map(({ name, url, version }) => `${name}\t${url}\tTiller ${version}`);
    const [only, second] = runtimes;
    if (!only) {
      const remedy =
        'Run tiller serve --tailscale there. Pass --port for another port, or --served if it is published.';
      throw new TillerError('not_found', `None of ${peers.length} peers that are online has a runtime. ${remedy}`);
    }
    if (!second) await discoveredFile(options.dataDir).write({ url: only.url });
    const next = second
      ? 'Choose one with: tiller discover NAME'
      : 'Remembered. Use it with: tiller mcp --remote discovered';
    return { text: [...lines, next].join('\n'), json: { runtimes, remembered: second ? undefined : only.url } };
  };
  return printResult(finding(), json);
}

function isNamed({ HostName, DNSName }: TailnetNode, wanted: string | undefined): boolean {
  return !wanted || [HostName.toLowerCase(), DNSName, DNSName.split('.')[0]].includes(wanted.toLowerCase());
}

function directUrl({ TailscaleIPs: addresses }: TailnetNode, port: number): string {
  return `http://${addresses?.find((address) => isIPv4(address)) ?? `[${addresses?.[0] ?? ''}]`}:${port}`;
}

function servedUrl({ DNSName }: TailnetNode): string {
  return `https://${DNSName}`;
}

async function probe(name: string, url: string): Promise<Found[]> {
  try {
    const response = await fetch(`${url}/health`, { signal: AbortSignal.timeout(ANSWER_LIMIT_MS), redirect: 'error' });
    return [{ name, url, version: healthSchema.parse(await response.json()).version }];
  } catch {
    // Most peers have no runtime.
    return [];
  }
}
