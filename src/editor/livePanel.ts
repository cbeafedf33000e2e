import * as vscode from 'vscode';
import type { UiConnection } from '../faces/ui/uiConnection';
import { uiPage, uiPolicy } from '../faces/ui/uiPage';
import { messageOf } from '../protocol/errors';
import type { TabKey } from '../protocol/uiCommands';
import type { ChatRequest } from '../protocol/uiElements';
import type { FromUi, OpenSourceRequest, SaveRequest, ToUi } from '../protocol/uiMessages';
import type { LazyRuntime } from '../runtime/lazyRuntime';
import { openSource } from './openSource';
import { saveFromPanel } from './saveFromPanel';
import type { WindowRuntime } from './windowRuntime';

const VIEW_TYPE = 'tiller.browser';

/** The window's one live panel, and its link to the runtime. */
export class LivePanel {
  readonly #context: vscode.ExtensionContext;
  readonly #runtime: WindowRuntime;
  #panel: vscode.WebviewPanel | undefined;
  #link: Promise<UiConnection | undefined> | undefined;
  /** The UI's script ends whenever the panel is hidden, and starts again when it is shown. */
  #isListening = false;
  #urlToOpen: string | undefined;
  #isPickWanted = false;
  /** What the person chose outside the panel, until there is a link to tell. */
  #choices: FromUi[] = [];
  #watched: TabKey | undefined;

  constructor(context: vscode.ExtensionContext, runtime: WindowRuntime) {
    this.#context = context;
    this.#runtime = runtime;
    runtime.onStateChange.on((state) => {
      if (state.phase === 'starting') this.#unlink();
      else if (state.phase === 'failed') this.#post({ type: 'unavailable', reason: state.reason });
      else if (!this.#link) this.#post({ type: 'reconnect' });
    });
  }

  /** The tab on show, while the panel is the active editor. */
  get activeTab(): TabKey | undefined {
    return this.#panel?.active ? this.#watched : undefined;
  }

  show(): void {
    if (this.#panel) this.#panel.reveal();
    else this.#create();
  }

  /** Shows a tab, until an agent uses another. */
  watch(target: TabKey): void {
    this.#choose([{ type: 'watch', target }]);
  }

  /** Shows a tab, and stops following agents. */
  stayOn(target: TabKey): void {
    this.#choose([
      { type: 'follow', isFollowing: false },
      { type: 'watch', target },
    ]);
  }

  /** Opens the address in a new tab of the person's own session. */
  open(url: string): void {
    this.#urlToOpen = url;
    this.#passUrlOn();
  }

  /** Shows a tab with the element picker over it. */
  pickElementIn(target: TabKey): void {
    this.#isPickWanted = true;
    this.watch(target);
    this.#passPickOn();
  }

  restoreAfterReload(): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => {
        if (this.#panel) panel.dispose();
        else this.#adopt(panel);
        return Promise.resolve();
      },
    });
  }

  #create(): void {
    // After a reload, the editor hands over a panel that is behind another tab only once that is clicked.
    const dormant = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE));
    const usual = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    this.#adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Tiller', dormant?.group.viewColumn ?? usual));
    if (dormant) void vscode.window.tabGroups.close(dormant, true);
  }

  #adopt(panel: vscode.WebviewPanel): void {
    const folder = vscode.Uri.joinPath(this.#context.extensionUri, 'dist', 'ui');
    this.#panel = panel;
    const { webview } = panel;
    // Set on a restored panel too, whose folder may be that of the version before an update.
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    const assets = { base: webview.asWebviewUri(folder).toString(), source: webview.cspSource };
    panel.iconPath = vscode.Uri.joinPath(folder, 'tiller.svg');
    webview.html = uiPage(assets, `<meta http-equiv="Content-Security-Policy" content="${uiPolicy(assets)}">`);
    webview.onDidReceiveMessage((message: FromUi | SaveRequest | OpenSourceRequest | ChatRequest) => {
      if (message.type === 'save') void saveFromPanel(message);
      else if (message.type === 'openSource') void openSource(message.place);
      else if (message.type === 'addToChat') void this.#addToChat(message);
      else this.#receive(message);
    });
    panel.onDidChangeViewState(() => {
      if (!panel.visible) this.#stopScript();
    });
    panel.onDidDispose(() => {
      this.#panel = undefined;
      this.#urlToOpen = undefined;
      this.#isPickWanted = false;
      this.#choices = [];
      this.#unlink();
    });
  }

  #choose(choices: FromUi[]): void {
    this.#choices = choices;
    this.show();
    this.#passChoicesOn();
  }

  #passChoicesOn(): void {
    if (this.#link) for (const choice of this.#choices.splice(0)) this.#receive(choice);
  }

  #receive(message: FromUi): void {
    if (message.type === 'ready') this.#greet();
    void this.#link?.then((connection) => connection?.receive(message));
  }

  /** Without a runtime there is nothing to link to yet. The UI is told when the state changes. */
  #greet(): void {
    const { state } = this.#runtime;
    if (state.phase === 'failed') void this.#runtime.restart();
    if (state.phase !== 'ready') return;
    this.#link ??= this.#connect(state.held);
    this.#isListening = true;
    this.#passChoicesOn();
    this.#passUrlOn();
    this.#passPickOn();
  }

  async #connect(held: LazyRuntime): Promise<UiConnection | undefined> {
    try {
      const { connectPanel } = await import('./runtimeBundle');
      return await connectPanel(held, (message) => this.#post(message));
    } catch (error) {
      this.#unlink();
      this.#post({ type: 'unavailable', reason: messageOf(error) });
      return undefined;
    }
  }

  #stopScript(): void {
    this.#isListening = false;
    void this.#link?.then((connection) => connection?.setVisible(false));
  }

  #unlink(): void {
    void this.#link?.then((connection) => connection?.close());
    this.#link = undefined;
    this.#watched = undefined;
    this.#isListening = false;
  }

  #passUrlOn(): void {
    if (!this.#isListening || this.#urlToOpen === undefined) return;
    this.#post({ type: 'open', url: this.#urlToOpen });
    this.#urlToOpen = undefined;
  }

  #passPickOn(): void {
    if (!this.#isListening || !this.#isPickWanted) return;
    this.#post({ type: 'pickElement' });
    this.#isPickWanted = false;
  }

  async #addToChat({ brief }: ChatRequest): Promise<void> {
    const { addToChat } = await import('./runtimeBundle');
    await addToChat(this.#context.storageUri ?? this.#context.globalStorageUri, brief);
  }

  #post(message: ToUi): void {
    if (message.type === 'view') {
      const { watched } = message.view;
      this.#watched = watched && { session: watched.session, tab: watched.tab };
    }
    void this.#panel?.webview.postMessage(message);
  }
}
