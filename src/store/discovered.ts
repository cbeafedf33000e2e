import { join } from 'node:path';
import * as z from 'zod';
import { OwnFile } from './ownFile';

/** The runtime that `tiller discover` last found. It holds no token. */
export function discoveredFile(dataDir: string): OwnFile<{ url: string }> {
  return new OwnFile(join(dataDir, 'discovered.json'), 1, z.object({ url: z.url() }));
}
