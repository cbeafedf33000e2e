import { TillerError } from '../../../src/protocol/errors';
import type { Point } from '../../../src/protocol/pageApi';
import { toBase64 } from '../../../src/protocol/toBase64';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { MAX_UPLOAD_BYTES, TOO_MUCH_TO_UPLOAD } from '../../../src/protocol/uiWire';
import type { Client } from '../../client';
import { pointOn, type Surface } from './surface';

/** Small enough that input and frames are not held up behind one. */
const PART_BYTES = 1_000_000;

export interface Delivery {
  files: File[];
  /** Without it, the files answer the page's chooser. */
  dropAt?: Point | undefined;
}

interface Progress {
  onProgress: (share: number) => void;
  signal: AbortSignal;
}

export async function sendFiles(
  client: Client,
  target: TabKey,
  { files, dropAt }: Delivery,
  { onProgress, signal }: Progress,
): Promise<void> {
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  if (totalBytes > MAX_UPLOAD_BYTES) throw new TillerError('too_large', TOO_MUCH_TO_UPLOAD);
  const batch = crypto.getRandomValues(new Uint32Array(2)).join('-');
  let sentBytes = 0;
  for (const [index, file] of files.entries()) {
    // An empty file is one empty part.
    for (let start = 0; start === 0 || start < file.size; start += PART_BYTES) {
      const part = file.slice(start, start + PART_BYTES);
      // A folder fails only when it is read, and a slice of one may not fail at all.
      const base64 = await toBase64(file.size > PART_BYTES ? part : file).catch(() => refuseUnreadable(file));
      await client.call('panel_file_part', { ...target, batch, index, name: file.name, base64 });
      if (signal.aborted) return;
      sentBytes += part.size;
      onProgress(sentBytes / Math.max(totalBytes, 1));
    }
  }
  await client.call('panel_give_files', { ...target, batch, totalBytes, dropAt });
}

export function forwardFileDrops(surface: Surface, deliver: (delivery: Delivery) => void): void {
  const { canvas, signal } = surface;
  const claim = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    // The editor would otherwise open the file.
    event.stopPropagation();
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop' && files.length > 0) deliver({ files, dropAt: pointOn(surface, event) });
  };
  for (const type of ['dragenter', 'dragover', 'drop'] as const) canvas.addEventListener(type, claim, { signal });
}

function refuseUnreadable({ name }: File): never {
  throw new TillerError('invalid_input', `${name} could not be read, so nothing was sent. Choose files, not folders.`);
}
