import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Box } from '../../../src/protocol/pageApi';
import type { TabKey } from '../../../src/protocol/uiCommands';
import type { ElementBrief, PointedElement } from '../../../src/protocol/uiElements';
import { attempt } from '../../actions';
import { useClient } from '../../context';
import { writeClipboard } from './clipboard';
import type { PageSize } from './geometry';
import { Popover } from './popover';

/** Clear of the highlight's outline. */
const GAP = 8;

interface Props {
  target: TabKey;
  element: PointedElement;
  page: PageSize;
  canvasRef: RefObject<HTMLCanvasElement | null>;
  onClose: () => void;
}

/** What a picked element is, and where it can go. */
export function ElementMenu({ target, element, page, canvasRef, onClose }: Props): VNode {
  const client = useClient();
  const menu = useRef<HTMLDivElement>(null);
  const [brief, setBrief] = useState<ElementBrief>();
  useEffect(() => {
    let isOpen = true;
    const describing = client.call('panel_element', { ...target, key: element.key });
    attempt(client, async () => setBrief((await describing).brief));
    describing.catch(() => isOpen && onClose());
    return () => (isOpen = false);
  }, [element]);
  useLayoutEffect(() => {
    if (document.hasFocus()) (menu.current?.querySelector('button') ?? menu.current)?.focus({ preventScroll: true });
  }, [brief]);
  // A new box has the popover placed anew, now that its size is known.
  const anchor = useMemo(() => anchorOf(element.box, page), [element, page, brief]);

  const action = (label: string, work: () => unknown): VNode => {
    const run = (): void =>
      attempt(client, async () => {
        await work();
        onClose();
      });
    return (
      <button type="button" class="button secondary" onClick={run}>
        {label}
      </button>
    );
  };
  const { place, component, picture } = brief ?? {};
  const where = place ? `${place.file}:${place.line}` : 'No source in the workspace';
  return (
    <Popover box={anchor} page={page} canvasRef={canvasRef} onClose={onClose}>
      <div class="element-menu" role="dialog" aria-label="Picked element" aria-busy={!brief} tabIndex={-1} ref={menu}>
        <code>{brief?.title ?? `<${element.tag}>`}</code>
        <p>{brief ? [component, where].filter(Boolean).join(' · ') : 'Looking for its source…'}</p>
        {brief && (
          <div class="element-actions">
            {place && client.canOpenSource && action('Open Source', () => client.openSource(place))}
            {client.canAddToChat && action('Add to Chat', () => client.addToChat(brief))}
            {action('Copy', () => copyText(brief))}
            {picture && isSecureContext && action('Copy Picture', () => copyPicture(picture))}
          </div>
        )}
      </div>
    </Popover>
  );
}

/** The part of the element that is on screen, with no width, which a popover would take for its own. */
function anchorOf({ x, y, height }: Box, page: PageSize): Box {
  const top = Math.min(Math.max(y, 0), page.height);
  const bottom = Math.max(Math.min(y + height, page.height), top);
  return { x: Math.max(x, 0), y: top - GAP, width: 0, height: bottom - top + 2 * GAP };
}

function copyText({ text }: ElementBrief): void {
  if (!writeClipboard({ text, html: '' })) throw new Error('Your browser refused to copy. Try again.');
}

/** Apart from the text, since most chat inputs paste only one of the two. */
function copyPicture(base64: string): Promise<void> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return navigator.clipboard.write([new ClipboardItem({ 'image/png': new Blob([bytes], { type: 'image/png' }) })]);
}
