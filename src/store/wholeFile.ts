import { randomUUID } from 'node:crypto';
import { link, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode } from '../protocol/errors';

// write-file-atomic cannot leave a file that exists alone, and the editor loads this as it activates.

/** Writes an owner-only file, which appears whole or not at all. */
export function replaceWhole(file: string, text: string, { flush = true } = {}): Promise<void> {
  return throughDraft(file, text, flush, rename);
}

/** The same, unless there is such a file. Of several processes that make it at once, the first one wins. */
export function createWhole(file: string, text: string): Promise<void> {
  return throughDraft(file, text, true, (draft) =>
    link(draft, file).catch((error: unknown) => {
      if (!hasCode(error, 'EEXIST')) throw error;
    }),
  );
}

async function throughDraft(file: string, text: string, flush: boolean, place: typeof rename): Promise<void> {
  const draft = `${file}.${randomUUID()}.draft`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flush });
    await place(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
