import type { SourcePlace } from '../../src/protocol/sourcePlace';
import type { ElementBrief } from '../../src/protocol/uiElements';
import type { FromUi, ToUi } from '../../src/protocol/uiMessages';

/** Why there is no runtime to talk to. */
export interface Outage {
  title: string;
  message: string;
  canRetry: boolean;
  asksForToken?: boolean;
}

export interface TransportListener {
  onOpen(): void;
  onMessage(message: ToUi): void;
  onOutage(outage: Outage): void;
}

/** Carries the UI's messages: through the editor, or over a socket. */
export interface Transport {
  /** Called again to retry after an outage. */
  connect(listener: TransportListener): void;
  send(message: FromUi): void;
  saveFile(name: string, text: string): void;
  /** Only in the editor. */
  openSource?(place: SourcePlace): void;
  /** Only in the editor. */
  addToChat?(brief: ElementBrief): void;
}
