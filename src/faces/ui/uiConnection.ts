import * as z from 'zod';
import type { Tab } from '../../browser/tab';
import { forPanel } from '../../commands/control/withoutVaultSecrets';
import { endpointOf, formatEndpoint, toNavigableUrl } from '../../policy/urls';
import { PERSON } from '../../protocol/caller';
import { Emitter, type Unsubscribe } from '../../protocol/emitter';
import { hasCode, TillerError, toTillerError } from '../../protocol/errors';
import { PANEL_INPUTS, type TabKey } from '../../protocol/uiCommands';
import type { PersonInput } from '../../protocol/uiInput';
import { fromUiSchema, type BrowserView, type Failure, type FromUi, type ToUi } from '../../protocol/uiMessages';
import { within } from '../../protocol/within';
import type { Backend } from '../backend';
import { InputQueue, isMove } from './inputQueue';
import { LiveFeed } from './liveFeed';
import { sessionView } from './sessionView';
import { TabChoice } from './tabChoice';
import { TabWatch } from './tabWatch';
import { ViewFeeds } from './views/viewFeeds';

const LAST_INPUT_MS = 5000;

const navigationSchema = z.object(PANEL_INPUTS.panel_navigate);

/** The runtime's side of one panel or dashboard, whatever carries the messages. */
export class UiConnection {
  /** Gives the `host:port` of a typed address, before it is opened. */
  readonly onServerTyped = new Emitter<string | undefined>();
  readonly #backend: Backend;
  readonly #send: (message: ToUi) => void;
  readonly #choice: TabChoice;
  readonly #live: LiveFeed;
  readonly #feeds: ViewFeeds;
  readonly #inputs = new WeakMap<Tab, InputQueue>();
  readonly #subscriptions: (Unsubscribe | undefined)[];
  #watch: TabWatch | undefined;
  #isVisible = false;
  #isClosed = false;
  #sentView = '';

  constructor(backend: Backend, send: (message: ToUi) => void) {
    this.#backend = backend;
    this.#send = (message) => {
      if (!this.#isClosed) send(forPanel(backend.secrets, message));
    };
    this.#live = new LiveFeed(this.#send);
    this.#feeds = new ViewFeeds(backend, {
      person: PERSON,
      findTab: (key) => this.#find(key),
      isVisible: () => this.#isVisible,
      send: this.#send,
      report: (error) => this.#report(error),
    });
    this.#choice = new TabChoice(backend.sessions);
    this.#choice.onChange.on(() => this.#update());
    this.#subscriptions = [
      backend.sessions.guard.onWarning.on((message) => {
        if (!backend.host.notifiesPerson) this.#report(new TillerError('blocked_by_policy', message));
      }),
      backend.killSwitch.onChange.on(() => this.#update()),
      backend.approvals.attend(() => this.#update()),
      backend.serverQuestions?.attend(() => this.#update()),
    ];
  }

  receive(raw: unknown): void {
    if (this.#isClosed) return;
    const parsed = fromUiSchema.safeParse(raw);
    if (parsed.success) this.#handle(parsed.data);
    else this.#report(new TillerError('invalid_input', 'Tiller did not understand this view. Reload the view.'));
  }

  /** A hidden UI gets no frames, and keeps no session from going idle. */
  setVisible(isVisible: boolean): void {
    this.#isVisible = isVisible;
    this.#update();
  }

  close(): void {
    this.#isClosed = true;
    for (const undo of this.#subscriptions.splice(0)) undo?.();
    this.#feeds.close();
    this.#choice.close();
    this.#watchTab(undefined);
  }

  #handle(message: FromUi): void {
    switch (message.type) {
      case 'ready':
        this.#live.setSize(undefined);
        this.#sentView = '';
        this.#feeds.close();
        this.#watchTab(undefined);
        this.#update();
        break;
      case 'visible':
        this.setVisible(message.isVisible);
        break;
      case 'watch': {
        const tab = this.#find(message.target);
        if (tab) this.#choice.pick(tab);
        break;
      }
      case 'follow':
        this.#choice.setFollowing(message.isFollowing);
        break;
      case 'picture':
        this.#live.setSize(message.size);
        break;
      case 'frameShown':
        this.#live.frameShown();
        break;
      case 'input':
        this.#input(message.target, message.event);
        break;
      case 'openFeed':
        this.#feeds.open(message.id, message.source);
        break;
      case 'feedShown':
        this.#feeds.shown(message.id);
        break;
      case 'closeFeed':
        this.#feeds.close(message.id);
        break;
      case 'call':
        void this.#call(message.id, message.command, message.input);
        break;
    }
  }

  /** The UI is always a moment behind, so it may name a tab that has closed. */
  #find(key: TabKey): Tab | undefined {
    const session = this.#backend.sessions.list(PERSON).find(({ id }) => id === key.session);
    return session?.tabs.find(({ id }) => id === key.tab);
  }

  #input(target: TabKey, event: PersonInput): void {
    const tab = this.#find(target);
    if (!tab) return;
    this.#live.noteInput(tab, event);
    if (!isMove(event)) this.#choice.notePersonInput();
    const deliver = (events: PersonInput[]): Promise<unknown> =>
      this.#backend.pipeline.run(PERSON, 'panel_input', { ...target, events });
    const queue = this.#inputs.get(tab) ?? new InputQueue(deliver, (error) => this.#report(error));
    this.#inputs.set(tab, queue);
    queue.add(event);
  }

  async #call(id: number, command: string, input: unknown): Promise<void> {
    try {
      const navigation = command === 'panel_navigate' ? navigationSchema.safeParse(input).data : undefined;
      if (navigation) this.onServerTyped.emit(navigation.isRetry ? undefined : serverOf(navigation.url));
      if (command === 'panel_control') await this.#deliverInput();
      const { data } = await this.#backend.pipeline.run(PERSON, command, input);
      this.#send({ type: 'reply', id, data });
    } catch (error) {
      this.#send({ type: 'reply', id, failure: toFailure(error) });
    }
  }

  /** Keys that were pressed before a hand-back belong before it, and those before a takeover go nowhere. */
  async #deliverInput(): Promise<void> {
    const queue = this.#choice.tab && this.#inputs.get(this.#choice.tab);
    if (queue) await within(LAST_INPUT_MS, queue.drained);
  }

  #report(error: unknown): void {
    // The view itself shows that a tab has gone.
    if (!hasCode(error, 'tab_gone', 'session_gone')) this.#send({ type: 'problem', failure: toFailure(error) });
  }

  #update(): void {
    if (this.#isClosed) return;
    this.#watchTab(this.#isVisible ? this.#choice.tab : undefined);
    const view = this.#view();
    const text = JSON.stringify(view);
    if (text !== this.#sentView) this.#send({ type: 'view', view });
    this.#sentView = text;
  }

  #watchTab(tab: Tab | undefined): void {
    if (tab === this.#watch?.tab) return;
    this.#watch?.close();
    this.#live.setTab(tab);
    this.#watch = tab && new TabWatch(tab, () => this.#update());
  }

  #view(): BrowserView {
    const { tab, isFollowing } = this.#choice;
    const history = this.#watch?.history ?? { canGoBack: false, canGoForward: false };
    return {
      sessions: this.#backend.sessions.list(PERSON).map(sessionView),
      watched: tab && { session: tab.session.id, tab: tab.id, ...history },
      isFollowing,
      stop: this.#backend.killSwitch.state,
      cards: this.#backend.approvals.cards,
      serverQuestions: this.#backend.serverQuestions?.open ?? [],
    };
  }
}

/** Undefined if the address names no server: navigating to it will say why. */
function serverOf(address: string): string | undefined {
  try {
    const endpoint = endpointOf(toNavigableUrl(address));
    return endpoint && formatEndpoint(endpoint);
  } catch (error) {
    if (hasCode(error, 'invalid_input', 'blocked_by_policy')) return undefined;
    throw error;
  }
}

function toFailure(error: unknown): Failure {
  const { code, message } = toTillerError(error);
  return { code, message };
}
