import * as vscode from 'vscode';
import { Emitter } from '../protocol/emitter';
import { SERVER_ANSWER_WAIT_MS, type ServerAnswer, type ServerGrants } from '../protocol/serverGrants';
import { within } from '../protocol/within';
import { notify } from './notify';

const STORAGE_KEY = 'allowedServers';
const VERSION = 1;
const ALLOW = 'Allow for This Workspace';
const DENY = 'Deny';

interface Stored {
  version: number;
  hosts: string[];
}

/** The local servers that the person has allowed. The editor keeps them for the workspace, outside its files. */
export class HostGrants implements ServerGrants {
  readonly place = 'the editor';
  /** A question was put, or is over. */
  readonly onChange = new Emitter();
  readonly #storage: vscode.Memento;
  readonly #asking = new Set<string>();
  #typed: string | undefined;

  constructor(storage: vscode.Memento) {
    this.#storage = storage;
  }

  get hosts(): readonly string[] {
    const stored = this.#storage.get<Stored>(STORAGE_KEY);
    return stored?.version === VERSION ? stored.hosts : [];
  }

  /** The servers that an agent is waiting to be allowed. */
  get asking(): string[] {
    return [...this.#asking];
  }

  noteTyped(hostAndPort: string | undefined): void {
    this.#typed = hostAndPort;
  }

  async ask(hostAndPort: string): Promise<ServerAnswer> {
    if (this.#refuseNewer()) return 'unasked';
    if (hostAndPort === this.#typed) return this.#grant(hostAndPort);
    this.#asking.add(hostAndPort);
    this.onChange.emit();
    try {
      // The question stays, and a late yes counts for the agent's next try.
      return (await within(SERVER_ANSWER_WAIT_MS, this.#putQuestion(hostAndPort))) ?? 'unanswered';
    } finally {
      this.#asking.delete(hostAndPort);
      this.onChange.emit();
    }
  }

  async forget(): Promise<void> {
    if (this.#refuseNewer()) return;
    const { hosts } = this;
    this.#typed = undefined;
    await this.#storage.update(STORAGE_KEY, undefined);
    const outcome = hosts.length > 0 ? `Tiller forgot ${hosts.join(', ')}.` : 'No local server was allowed.';
    notify('information', outcome);
  }

  /** Not modal: a dialog would take the keyboard, and an Enter meant for the editor would say yes. */
  async #putQuestion(hostAndPort: string): Promise<ServerAnswer> {
    const question = `An agent wants to open ${hostAndPort}, a server on this machine, in Tiller's browser.`;
    const answer = await vscode.window.showWarningMessage(question, ALLOW, DENY);
    if (answer === ALLOW) return this.#grant(hostAndPort);
    return answer === DENY ? 'denied' : 'unanswered';
  }

  async #grant(hostAndPort: string): Promise<'allowed'> {
    const stored: Stored = { version: VERSION, hosts: [...new Set([...this.hosts, hostAndPort])] };
    await this.#storage.update(STORAGE_KEY, stored);
    return 'allowed';
  }

  #refuseNewer(): boolean {
    if ((this.#storage.get<Stored>(STORAGE_KEY)?.version ?? VERSION) <= VERSION) return false;
    const cause = "This workspace's allowed servers were saved by a newer Tiller.";
    notify('error', `${cause} Update the extension, or use the allowedHosts setting.`);
    return true;
  }
}
