import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { CdpError, type CdpSession } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import type { PageReply } from '../protocol/pageApi';
import { describeException } from './consoleLog';
import { DocumentGone, worldNameAt, type PageDocument } from './pageDocument';
import { preload } from './preloaded';

export type ArgumentsOf<Method> = Method extends (...args: infer Arguments) => unknown ? Arguments : never;
export type ResultOf<Method> = Method extends (...args: never) => infer Result ? Awaited<Result> : never;

/** The object id of each bundle's exports, in each document that has needed it. */
const loaded = new WeakMap<PageDocument, Map<string, Promise<string | undefined>>>();

/** Calls a bundle that is put beside a document's page script on first use. */
export class JoinedBundle<Api = unknown> {
  readonly assetsDir: string;
  readonly #name: string;

  /** `name` is both the file's and that of the variable which holds its exports. */
  constructor(assetsDir: string, name: string) {
    this.assetsDir = assetsDir;
    this.#name = name;
  }

  async call<Method extends keyof Api>(
    document: PageDocument,
    method: Method,
    ...args: ArgumentsOf<Api[Method]>
  ): Promise<ResultOf<Api[Method]>> {
    const result = await this.invoke(document, 'dispatch', method, args);
    // The bundle is built from the same types.
    const reply = JSON.parse(String(result.value)) as PageReply;
    if ('refusal' in reply) throw new TillerError(reply.refusal.code, reply.refusal.message);
    return reply.value as ResultOf<Api[Method]>;
  }

  /** Calls an export, which may return a live object. */
  async invoke(document: PageDocument, name: string, ...args: unknown[]): Promise<Protocol.Runtime.RemoteObject> {
    return this.#callFunction(document, {
      objectId: await this.exportsIn(document),
      functionDeclaration: 'function (name, args) { return this[name](...args); }',
      arguments: [{ value: name }, { value: args }],
    });
  }

  exportsIn(document: PageDocument): Promise<string | undefined> {
    const bundles = loaded.get(document) ?? new Map<string, Promise<string | undefined>>();
    const loading = bundles.get(this.#name) ?? this.#load(document);
    loaded.set(document, bundles.set(this.#name, loading));
    return loading;
  }

  async preloadIn(cdp: CdpSession): Promise<void> {
    const variable = this.#starterVariable;
    await preload(cdp, { worldName: worldNameAt(0), variable, source: `var ${variable} = ${await this.#starter()};` });
  }

  get #starterVariable(): string {
    return `start_${this.#name}`;
  }

  /** The source of a function that takes the page script's exports, and gives the bundle's. */
  async #starter(): Promise<string> {
    const bundle = await readFile(path.join(this.assetsDir, `${this.#name}.js`), 'utf8');
    return `function (tiller) {\n${bundle}\nreturn ${this.#name}; }`;
  }

  async #load(document: PageDocument): Promise<string | undefined> {
    const variable = this.#starterVariable;
    const functionDeclaration = document.startsWith(variable) ? variable : await this.#starter();
    const { objectId } = await document.world();
    return (await this.#callFunction(document, { objectId, functionDeclaration, arguments: [{ objectId }] })).objectId;
  }

  async #callFunction(
    document: PageDocument,
    call: Protocol.Runtime.CallFunctionOnRequest,
  ): Promise<Protocol.Runtime.RemoteObject> {
    if (document.isGone) throw new DocumentGone();
    const { result, exceptionDetails } = await document.cdp
      .send('Runtime.callFunctionOn', { ...call, awaitPromise: true })
      .catch((error: unknown) => {
        throw error instanceof CdpError ? new DocumentGone(error) : error;
      });
    if (!exceptionDetails) return result;
    throw new TillerError('internal', `The ${this.#name} script failed: ${describeException(exceptionDetails)}`);
  }
}
