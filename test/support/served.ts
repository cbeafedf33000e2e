import { expect, vi } from 'vitest';
import { spawnTiller } from './tillerProcess';

/** Starts the built `tiller serve` on a free port, and waits until it listens. */
export async function startServe(args: string[], setUp: Parameters<typeof spawnTiller>[1]) {
  const tiller = spawnTiller(['serve', '--port', '0', ...args], setUp);
  await vi.waitFor(() => expect(tiller.output.stdout + tiller.output.stderr).toMatch(/#token=\w+\n/), 30_000);
  const [, origin, token] = /^(http:\S+)\/dashboard#token=(\w+)\n/.exec(tiller.output.stdout) ?? [];

  /** One request with the owner's token. A body that is no text is sent as JSON. */
  const send = async (method: string, path: string, body?: unknown) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(origin + path, { method, headers, body: text });
    return { status: response.status, text: await response.text() };
  };
  const tool = (name: string, input?: unknown) => send('POST', `/v1/tools/${name}`, input);
  const close = () => (tiller.child.kill(), tiller.exited);
  return { ...tiller, origin, token, send, tool, close };
}
