import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { TabKey } from '../../../src/protocol/uiCommands';
import { MAX_PICTURE_SIDE } from '../../../src/protocol/uiWire';
import { useClient } from '../../context';
import type { PageSize } from './geometry';

/** A panel that is being dragged wider asks for a new picture once, at the end. */
const RESIZE_PAUSE_MS = 150;

/** Asks for frames that suit the room, for as long as it is on show, and draws them. Undefined before the first. */
export function usePicture(
  target: TabKey,
  roomRef: RefObject<HTMLElement | null>,
  canvasRef: RefObject<HTMLCanvasElement | null>,
): PageSize | undefined {
  const client = useClient();
  const [page, setPage] = useState<PageSize>();

  useLayoutEffect(
    () =>
      client.onFrame.on(({ frame: { session, tab, width, height }, picture }) => {
        if (session !== target.session || tab !== target.tab || !canvasRef.current) return;
        draw(canvasRef.current, picture);
        setPage((last) => (last?.width === width && last.height === height ? last : { width, height }));
      }),
    [client, target.session, target.tab],
  );

  useLayoutEffect(() => {
    const room = roomRef.current;
    if (!room) return undefined;
    let asked: string | undefined;
    let timer: number | undefined;
    const ask = (): void => {
      const pixelRatio = devicePixelRatio * (visualViewport?.scale ?? 1);
      const width = Math.min(Math.round(room.clientWidth * pixelRatio), MAX_PICTURE_SIDE);
      const height = Math.min(Math.round(room.clientHeight * pixelRatio), MAX_PICTURE_SIDE);
      if (asked === `${width}x${height}`) return;
      asked = `${width}x${height}`;
      client.send({ type: 'picture', size: width > 0 && height > 0 ? { width, height, pixelRatio } : undefined });
    };
    const askSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(ask, RESIZE_PAUSE_MS);
    };
    const observer = new ResizeObserver(askSoon);
    visualViewport?.addEventListener('resize', askSoon);
    // Measured in the display's pixels, a move to another display is a resize too. Safari cannot do that.
    const knowsDisplayPixels = 'devicePixelContentBoxSize' in ResizeObserverEntry.prototype;
    observer.observe(room, { box: knowsDisplayPixels ? 'device-pixel-content-box' : 'content-box' });
    ask();
    return () => {
      observer.disconnect();
      visualViewport?.removeEventListener('resize', askSoon);
      clearTimeout(timer);
      client.send({ type: 'picture' });
    };
  }, [client, target.session, target.tab]);

  return page;
}

function draw(canvas: HTMLCanvasElement, picture: ImageBitmap): void {
  // Setting a size clears the canvas and lays the view out again, even if it is the same.
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext('2d', { alpha: false })?.drawImage(picture, 0, 0);
}
