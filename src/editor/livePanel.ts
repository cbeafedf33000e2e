import * as vscode from 'vscode';
import type { UiConnection } from '../faces/ui/uiConnection';
import { uiPage, uiPolicy } from '../faces/ui/uiPage';
import { messageOf } from '../protocol/errors';
import type { FromUi, ToUi } from '../protocol/uiMessages';
import type { LazyRuntime } from '../runtime/lazyRuntime';
import type { HostGrants } from './hostGrants';
import type { WindowRuntime } from './windowRuntime';

/** The window's one live panel, and its link to the runtime. */
export class LivePanel {
  readonly #extensionUri: vscode.Uri;
  readonly #runtime: WindowRuntime;
  readonly #grants: HostGrants;
  #panel: vscode.WebviewPanel | undefined;
  #link: Promise<UiConnection | undefined> | undefined;
  /** The UI's script ends whenever the panel is hidden, and starts again when it is shown. */
  #isListening = false;
  #urlToOpen: string | undefined;

  constructor(extensionUri: vscode.Uri, runtime: WindowRuntime, grants: HostGrants) {
    this.#extensionUri = extensionUri;
    this.#runtime = runtime;
    this.#grants = grants;
    runtime.onStateChange.on((state) => {
      if (state.phase === 'starting') this.#unlink();
      else if (state.phase === 'failed') this.#post({ type: 'unavailable', reason: state.reason });
      else if (!this.#link) this.#post({ type: 'reconnect' });
    });
  }

  show(): void {
    if (this.#panel) this.#panel.reveal();
    else this.#panel = this.#create();
  }

  /** Opens the address in a new tab of the person's own session. */
  open(url: string): void {
    this.#urlToOpen = url;
    this.#passUrlOn();
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #create(): vscode.WebviewPanel {
    const folder = vscode.Uri.joinPath(this.#extensionUri, 'dist', 'ui');
    const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const panel = vscode.window.createWebviewPanel('tiller.browser', 'Tiller', column, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [folder],
    });
    const { webview } = panel;
    const assets = { base: webview.asWebviewUri(folder).toString(), source: webview.cspSource };
    panel.iconPath = vscode.Uri.joinPath(folder, 'tiller.svg');
    webview.html = uiPage(assets, `<meta http-equiv="Content-Security-Policy" content="${uiPolicy(assets)}">`);
    webview.onDidReceiveMessage((message: FromUi) => this.#receive(message));
    panel.onDidChangeViewState(() => {
      if (!panel.visible) this.#stopScript();
    });
    panel.onDidDispose(() => {
      this.#panel = undefined;
      this.#urlToOpen = undefined;
      this.#unlink();
    });
    return panel;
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
    this.#passUrlOn();
  }

  async #connect(held: LazyRuntime): Promise<UiConnection | undefined> {
    try {
      const { connectPanel } = await import('./runtimeBundle');
      return await connectPanel(held, this.#grants, (message) => this.#post(message));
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
    this.#isListening = false;
  }

  #passUrlOn(): void {
    if (!this.#isListening || this.#urlToOpen === undefined) return;
    this.#post({ type: 'open', url: this.#urlToOpen });
    this.#urlToOpen = undefined;
  }

  #post(message: ToUi): void {
    void this.#panel?.webview.postMessage(message);
  }
}
