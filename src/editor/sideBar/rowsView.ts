import * as vscode from 'vscode';

/** No event tells of a title that a page's script sets, or of a profile that another window makes. */
const POLL_MS = 1500;
/** A page that loads changes its tab many times. */
const GATHER_MS = 100;

/** One line of a view, as plain data. A command that is run on it gets it as its argument. */
export interface Row {
  id: string;
  label: string;
  description?: string | undefined;
  tooltip?: string | undefined;
  icon: string;
  /** The `viewItem` by which package.json chooses its actions. */
  kind: string;
  /** What a click runs. */
  command?: string;
  children?: Row[];
}

/** A tree that reads its rows only while it can be seen, and redraws only if they have changed. */
export class RowsView implements vscode.TreeDataProvider<Row> {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly view: vscode.TreeView<Row>;
  readonly #read: () => Promise<Row[]>;
  #shown = '';
  #timer: NodeJS.Timeout | undefined;
  #isDue = false;

  constructor(viewId: string, read: () => Promise<Row[]>) {
    this.#read = read;
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
    this.view.onDidChangeVisibility(() => this.refreshSoon());
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return parent.children ?? [];
    const rows = await this.#read();
    this.#shown = JSON.stringify(rows);
    this.#pollLater();
    return rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { id, label, description, tooltip, icon, kind, command, children } = row;
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(label, children ? Expanded : None);
    item.id = id;
    item.description = description;
    item.tooltip = tooltip;
    item.iconPath = new vscode.ThemeIcon(icon);
    item.contextValue = kind;
    if (command) item.command = { command, title: label, arguments: [row] };
    return item;
  }

  refreshSoon(): void {
    if (this.#isDue || !this.view.visible) return;
    this.#isDue = true;
    this.#refreshIn(GATHER_MS);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.view.dispose();
    this.#changed.dispose();
  }

  #pollLater(): void {
    if (!this.#isDue) this.#refreshIn(POLL_MS);
  }

  #refreshIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#refresh(), ms);
  }

  async #refresh(): Promise<void> {
    this.#isDue = false;
    if (!this.view.visible) return;
    if (JSON.stringify(await this.#read()) !== this.#shown) this.#changed.fire();
    this.#pollLater();
  }
}
