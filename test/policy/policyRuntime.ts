import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Options } from '../../src/protocol/options';
import { startTestRuntime } from '../support/runtime';

/** A runtime under a policy file, which `rewrite` changes. Its pages may reach any name under `.localhost`. */
export async function startPolicyRuntime(policy: object, options: Partial<Options> = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-policy-'));
  const policyFile = join(folder, 'policy.json');
  const rewrite = (next: object | string) =>
    writeFile(policyFile, typeof next === 'string' ? next : JSON.stringify(next));
  await rewrite(policy);
  const tiller = await startTestRuntime({ policyFile, allowPrivateNetwork: true, ...options });

  /** Calls a tool over REST. A failure throws its code and message. */
  const callAs = async (token: string, tool: string, input: object = {}) => {
    const { body } = await tiller.rest('POST', `/v1/tools/${tool}`, input, token);
    if (body.error) throw new Error(`${body.error.code}: ${body.error.message}`);
    return body;
  };
  const close = () => tiller.close().finally(() => rm(folder, { recursive: true }));
  return { ...tiller, policyFile, rewrite, callAs, close };
}

export type PolicyRuntime = Awaited<ReturnType<typeof startPolicyRuntime>>;
