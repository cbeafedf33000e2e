import { hasCode } from '../protocol/errors';
import type { Host } from '../protocol/host';
import type { Options } from '../protocol/options';
import { holdRuntime, type LazyRuntime } from '../runtime/lazyRuntime';
import { portOf } from '../runtime/portOf';
import { readRecords } from '../store/readRecords';

/** Every window reads the same `port` setting, and only the first can have that port. The others take a free one. */
export async function holdPort(options: Options, host: Host): Promise<LazyRuntime> {
  const holdOn = (port: number | undefined): Promise<LazyRuntime> =>
    holdRuntime({ ...options, port }, host, () => import('./runtimeBundle'));
  try {
    return await holdOn(options.port);
  } catch (error) {
    if (!hasCode(error, 'listen_failed') || !isHeldByAnotherRuntime(options)) throw error;
    host.log.warn('Another Tiller has the configured port, so this window takes a free one', { port: options.port });
    return holdOn(0);
  }
}

function isHeldByAnotherRuntime({ dataDir, port }: Options): boolean {
  return readRecords(dataDir).some(({ origin }) => portOf(origin) === port);
}
