import { createClient, eventMask, type Callback, type Display } from 'x11';
import { Emitter } from '../../protocol/emitter';

// A bundle of its own, which only a headed session loads.

/** The windows of an X11 desktop, as its window manager tells of them. */
export interface Desktop {
  onFocusChange: Emitter;
  /** 0 if there is none. */
  activeWindow(): Promise<number>;
  classOf(window: number): Promise<string>;
  isMouseDown(): Promise<boolean>;
  activate(window: number): void;
  close(): void;
}

const ANY_TYPE = 0;
const MAX_PROPERTY_WORDS = 1024;
const MOUSE_BUTTONS = 0x700;
/** Window managers grant a pager's request without asking whether it steals the focus. */
const FROM_PAGER = 2;

function answer<Result>(ask: (done: Callback<Result>) => void): Promise<Result> {
  return new Promise((resolve, reject) => {
    ask((error, result) => {
      if (error) reject(error);
      else resolve(result);
      return true;
    });
  });
}

export async function connectToDesktop(onError: (error: unknown) => void): Promise<Desktop> {
  const { client, screen } = await answer<Display>((done) => createClient({ shm: false }, done).on('error', onError));
  const { root } = screen[0];
  const atom = (name: string): Promise<number> => answer((done) => client.InternAtom(false, name, done));
  const [activeAtom, classAtom] = await Promise.all([atom('_NET_ACTIVE_WINDOW'), atom('WM_CLASS')]);
  const property = (window: number, name: number): Promise<{ data: Buffer }> =>
    answer((done) => client.GetProperty(0, window, name, ANY_TYPE, 0, MAX_PROPERTY_WORDS, done));

  const onFocusChange = new Emitter();
  client.on('event', (event: { atom?: number }) => {
    if (event.atom === activeAtom) onFocusChange.emit();
  });
  client.ChangeWindowAttributes(root, { eventMask: eventMask.PropertyChange });

  return {
    onFocusChange,
    async activeWindow() {
      const { data } = await property(root, activeAtom);
      return data.length > 0 ? data.readUInt32LE() : 0;
    },
    classOf: async (window) => (await property(window, classAtom)).data.toString(),
    async isMouseDown() {
      const { keyMask } = await answer<{ keyMask: number }>((done) => client.QueryPointer(root, done));
      return (keyMask & MOUSE_BUTTONS) !== 0;
    },
    activate: (window) => client.SendClientMessage(root, window, activeAtom, 32, [FROM_PAGER, 0, 0, 0, 0]),
    close: () => client.terminate(),
  };
}
