import * as vscode from 'vscode';
import { Emitter } from '../protocol/emitter';
import {
  MAX_SERVER_QUESTIONS,
  SERVER_ANSWER_WAIT_MS,
  type ServerAnswer,
  type ServerGrants,
  type ServerQuestion,
} from '../protocol/serverGrants';
import { within } from '../protocol/within';
import { notify } from './notify';
import { withoutLinks } from './plainText';

const STORAGE_KEY = 'allowedServers';
const VERSION = 1;
const ALLOW = 'Allow for This Workspace';
const DENY = 'Deny';

interface Stored {
  version: number;
  hosts: string[];
}

/** The calls that wait for one server. */
interface Wait {
  answer: Promise<ServerAnswer>;
  /** Answers them without the notification. */
  end(answer: ServerAnswer | Promise<ServerAnswer>): void;
}

/** The local servers that the person has allowed. The editor keeps them for the workspace, outside its files. */
export class HostGrants implements ServerGrants {
  readonly place = 'the editor';
  /** A question was put, or is over. */
  readonly onChange = new Emitter();
  readonly #storage: vscode.Memento;
  readonly #waits = new Map<string, Wait>();
  /** The notifications in which a yes counts. An extension cannot take one back. */
  readonly #standing = new Set<ServerQuestion>();
  #typed: string | undefined;

  constructor(storage: vscode.Memento) {
    this.#storage = storage;
  }

  get hosts(): readonly string[] {
    const stored = this.#storage.get<Stored>(STORAGE_KEY);
    return stored?.version === VERSION ? stored.hosts : [];
  }

  /** The servers that a call is waiting to be allowed. */
  get asking(): string[] {
    return [...this.#waits.keys()];
  }

  noteTyped(server: string | undefined): void {
    this.#typed = server;
    if (server !== undefined) this.#waits.get(server)?.end(this.#grant(server));
  }

  async ask(question: ServerQuestion): Promise<ServerAnswer> {
    const { server } = question;
    if (this.#refuseNewer()) return 'unasked';
    if (server === this.#typed) return this.#grant(server);
    const wait = this.#waits.get(server);
    if (wait) return wait.answer;
    return this.#hasRoomFor(server) ? this.#beginWait(question) : 'crowded';
  }

  withdrawAll(): void {
    this.#standing.clear();
    for (const wait of this.#waits.values()) wait.end('withdrawn');
  }

  async forget(): Promise<void> {
    if (this.#refuseNewer()) return;
    const { hosts } = this;
    this.#typed = undefined;
    await this.#storage.update(STORAGE_KEY, undefined);
    const outcome = hosts.length > 0 ? `Tiller forgot ${hosts.join(', ')}.` : 'No local server was allowed.';
    notify('information', outcome);
  }

  /** A notification may outlast a typed yes, and two agents may each have left one. */
  #hasRoomFor(server: string): boolean {
    const asked = [...this.#standing].map((question) => question.server);
    const others = new Set(asked.filter((other) => other !== server && !this.hosts.includes(other)));
    return others.size < MAX_SERVER_QUESTIONS;
  }

  /** The question outlasts the wait, and a late yes counts for the agent's next try. */
  #beginWait(question: ServerQuestion): Promise<ServerAnswer> {
    let end: Wait['end'] = () => undefined;
    const endedElsewhere = new Promise<ServerAnswer>((resolve) => (end = resolve));
    const answer = within(SERVER_ANSWER_WAIT_MS, Promise.race([this.#putQuestion(question), endedElsewhere]))
      .then((given) => given ?? 'unanswered')
      .finally(() => {
        this.#waits.delete(question.server);
        this.onChange.emit();
      });
    this.#waits.set(question.server, { answer, end });
    this.onChange.emit();
    return answer;
  }

  /** Not modal: a dialog would take the keyboard, and an Enter meant for the editor would say yes. */
  async #putQuestion(question: ServerQuestion): Promise<ServerAnswer> {
    this.#standing.add(question);
    const answer = await vscode.window.showWarningMessage(textOf(question), ALLOW, DENY);
    const wasStanding = this.#standing.delete(question);
    if (answer === DENY) return this.#deny(question.server);
    if (answer !== ALLOW) return 'unanswered';
    if (wasStanding) return this.#grant(question.server);
    notify('information', 'Nothing was allowed: a stop ended that question.');
    return 'withdrawn';
  }

  async #grant(server: string): Promise<'allowed'> {
    await this.#store([...new Set([...this.hosts, server])]);
    return 'allowed';
  }

  /** A notification may outlast a typed yes. The last word counts, under every name of the server. */
  async #deny(server: string): Promise<'denied'> {
    this.#typed = undefined;
    const port = server.slice(server.lastIndexOf(':'));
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

function textOf({ server, agent }: ServerQuestion): string {
  const opening = `${server}, a server on this machine, in Tiller's browser`;
  if (agent === undefined) return `Open ${opening}? Agents can then open it too.`;
  return withoutLinks(`The agent "${agent}" wants to open ${opening}.`);
}
