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
  /** Each with the way to answer the call that waits. */
  readonly #asking = new Map<string, (answer: Promise<ServerAnswer>) => void>();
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
    return [...this.#asking.keys()];
  }

  noteTyped(hostAndPort: string | undefined): void {
    this.#typed = hostAndPort;
    if (hostAndPort !== undefined) this.#asking.get(hostAndPort)?.(this.#grant(hostAndPort));
  }

  async ask(hostAndPort: string): Promise<ServerAnswer> {
    if (this.#refuseNewer()) return 'unasked';
    if (hostAndPort === this.#typed) return this.#grant(hostAndPort);
    const typed = new Promise<ServerAnswer>((resolve) => this.#asking.set(hostAndPort, resolve));
    this.onChange.emit();
    try {
      // The question stays, and a late yes counts for the agent's next try.
      const answer = Promise.race([this.#putQuestion(hostAndPort), typed]);
      return (await within(SERVER_ANSWER_WAIT_MS, answer)) ?? 'unanswered';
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
    return answer === DENY ? this.#deny(hostAndPort) : 'unanswered';
  }

  async #grant(hostAndPort: string): Promise<'allowed'> {
    await this.#store([...new Set([...this.hosts, hostAndPort])]);
    return 'allowed';
  }

  /** A notification may outlast a typed yes. The last word counts, under every name of the server. */
  async #deny(hostAndPort: string): Promise<'denied'> {
    this.#typed = undefined;
    const port = hostAndPort.slice(hostAndPort.lastIndexOf(':'));
    const kept = this.hosts.filter((host) => !host.endsWith(port));
    if (kept.length < this.hosts.length) await this.#store(kept);
    return 'denied';
  }

  async #store(hosts: string[]): Promise<void> {
    await this.#storage.update(STORAGE_KEY, { version: VERSION, hosts } satisfies Stored);
  }

  #refuseNewer(): boolean {
    if ((this.#storage.get<Stored>(STORAGE_KEY)?.version ?? VERSION) <= VERSION) return false;
    const cause = "This workspace's allowed servers were saved by a newer Tiller.";
    notify('error', `${cause} Update the extension, or use the allowedHosts setting.`);
    return true;
  }
}
