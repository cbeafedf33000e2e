import type { Copied } from '../../protocol/liveApi';
import { focusedElement } from '../flatTree';
import { onClipboardWrite } from './clipboardWrites';

type Outcome = Copied | 'unreadable';

/** Longer than any press of a button or a key. Afterwards no listener is left. */
const WATCH_MS = 5000;

let watch: { outcome: Promise<Outcome | null>; until: number; end: () => void } | undefined;

export function watchCopy(): void {
  if (watch && watch.until - performance.now() > WATCH_MS / 2) return;
  watch?.end();
  const listening = new AbortController();
  const { signal } = listening;
  const outcome = new Promise<Outcome | null>((resolve) => {
    let hasEvent = false;
    const onCopy = (event: ClipboardEvent): void => {
      if (!event.isTrusted) return;
      hasEvent = true;
      void copiedBy(event).then(resolve);
    };
    addEventListener('copy', onCopy, { capture: true, signal });
    addEventListener('cut', onCopy, { capture: true, signal });
    onClipboardWrite(() => hasEvent || resolve('unreadable'), signal);
    signal.addEventListener('abort', () => resolve(null));
  });
  const timer = setTimeout(() => end(), WATCH_MS);
  const end = (): void => {
    clearTimeout(timer);
    listening.abort();
    watch = undefined;
  };
  watch = { outcome, until: performance.now() + WATCH_MS, end };
}

export async function takeCopied(limitMs: number): Promise<Outcome | null> {
  const taken = watch;
  const expiry = new Promise<null>((resolve) => setTimeout(resolve, limitMs, null));
  const outcome = await Promise.race([taken?.outcome ?? null, expiry]);
  // Several presses may be waiting for the same copy, and only the first reports it.
  if (!outcome || watch !== taken) return null;
  taken?.end();
  return outcome;
}

/** The event's data can be read only while it is under way, and any of the page's listeners may be the last. */
async function copiedBy(event: ClipboardEvent): Promise<Copied> {
  let copied = selected();
  const look = (): void => {
    const written = (type: string): string => event.clipboardData?.getData(type) ?? '';
    copied = event.defaultPrevented ? { text: written('text/plain'), html: written('text/html') } : selected();
  };
  const path = event.composedPath();
  for (const node of path) node.addEventListener(event.type, look);
  await new Promise((resolve) => setTimeout(resolve));
  for (const node of path) node.removeEventListener(event.type, look);
  return copied;
}

function selected(): Copied {
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement && focused.type === 'password') return { text: '', html: '' };
  return { text: getSelection()?.toString() ?? '', html: '' };
}
