import { Emitter } from '../src/protocol/emitter';
import { TillerError } from '../src/protocol/errors';
import type { SourcePlace } from '../src/protocol/sourcePlace';
import type { PanelCommand, PanelInput, PanelResult } from '../src/protocol/uiCommands';
import type { ElementBrief } from '../src/protocol/uiElements';
import type { BrowserView, Frame, FromUi, ToUi } from '../src/protocol/uiMessages';
import type { Spot } from '../src/protocol/uiViews';
import { Store } from './store';
import type { Outage, Transport } from './transport/transport';

export interface UiState {
  /** Undefined until the runtime has answered. */
  view: BrowserView | undefined;
  outage: Outage | undefined;
  /** Why the last thing that the person did has failed. */
  problem: string | undefined;
  /** A new tab, and perhaps a browser for it, is on its way. */
  isOpening: boolean;
  /** What the person points at in the snapshot. */
  highlight?: Spot | undefined;
  /** The element picker lies over the picture. */
  isPicking?: boolean;
}

type CallReply = Extract<ToUi, { type: 'reply' }>;

/** The UI's side of the protocol. Frames pass the store by, so that a picture renders no component. */
export class Client {
  readonly store = new Store<UiState>({ view: undefined, outage: undefined, problem: undefined, isOpening: false });
  readonly onFrame = new Emitter<{ frame: Frame; picture: ImageBitmap }>();
  readonly onLive = new Emitter<Extract<ToUi, { type: 'live' }>>();
  readonly onFeed = new Emitter<Extract<ToUi, { type: 'feed' }>>();
  readonly onOpenRequest = new Emitter<string>();
  readonly #transport: Transport;
  readonly #calls = new Map<number, (reply: CallReply) => void>();
  // A panel's script starts again each time it is shown, and must not take an earlier run's reply for its own.
  #lastCallId = Date.now();
  #drawing: Promise<void> = Promise.resolve();

  constructor(transport: Transport) {
    this.#transport = transport;
    document.addEventListener('visibilitychange', () => this.#sendVisibility());
  }

  connect(): void {
    this.#lose(undefined);
    this.#transport.connect({
      onOpen: () => {
        this.send({ type: 'ready' });
        this.#sendVisibility();
      },
      onMessage: (message) => this.#receive(message),
      onOutage: (outage) => this.#lose(outage),
    });
  }

  send(message: FromUi): void {
    this.#transport.send(message);
  }

  /** Through the editor's save dialog, or as a download. */
  saveFile(name: string, text: string): void {
    this.#transport.saveFile(name, text);
  }

  get canAddToChat(): boolean {
    return this.#transport.addToChat !== undefined;
  }

  addToChat(brief: ElementBrief): void {
    this.#transport.addToChat?.(brief);
  }

  get canOpenSource(): boolean {
    return this.#transport.openSource !== undefined;
  }

  /** Shows that line in the editor. In the dashboard it does nothing. */
  openSource(place: SourcePlace): void {
    this.#transport.openSource?.(place);
  }

  async call<Name extends PanelCommand>(command: Name, input: PanelInput<Name>): Promise<PanelResult<Name>> {
    const id = ++this.#lastCallId;
    const { data, failure } = await new Promise<CallReply>((resolve) => {
      this.#calls.set(id, resolve);
      this.send({ type: 'call', id, command, input });
    });
    this.#calls.delete(id);
    if (failure) throw new TillerError(failure.code, failure.message);
    // The command's name settles the type of its result.
    return data as PanelResult<Name>;
  }

  #sendVisibility(): void {
    this.send({ type: 'visible', isVisible: !document.hidden });
  }

  #receive(message: ToUi): void {
    switch (message.type) {
      case 'view':
        this.store.update({ view: message.view, outage: undefined });
        break;
      case 'frame':
        this.#drawing = this.#drawing.then(() => this.#show(message)).catch(reportError);
        break;
      case 'live':
        this.onLive.emit(message);
        break;
      case 'feed':
        this.onFeed.emit(message);
        break;
      case 'reply':
        this.#calls.get(message.id)?.(message);
        break;
      case 'problem':
        this.store.update({ problem: message.failure.message });
        break;
      case 'open':
        this.onOpenRequest.emit(message.url);
        break;
      case 'pickElement':
        this.store.update({ isPicking: true });
        break;
      case 'unavailable':
        this.#lose({ title: 'Tiller could not start', message: message.reason, canRetry: true });
        break;
      case 'reconnect':
        this.connect();
        break;
    }
  }

  async #show(frame: Frame): Promise<void> {
    try {
      const picture = await createImageBitmap(new Blob([frame.jpeg], { type: 'image/jpeg' }));
      this.onFrame.emit({ frame, picture });
      picture.close();
    } finally {
      this.send({ type: 'frameShown' });
    }
  }

  #lose(outage: Outage | undefined): void {
    // The next link may be to a runtime with other settings, of which the problem is no longer true.
    this.store.update({ view: undefined, outage, problem: undefined });
    for (const [id, answer] of this.#calls) {
      answer({ type: 'reply', id, failure: { code: 'cancelled', message: 'The link to Tiller ended.' } });
    }
  }
}
