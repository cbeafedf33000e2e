import type { Protocol } from 'devtools-protocol';
import { CdpError, ignoreCdpError, type CdpSession } from '../cdp/cdpSession';
import { TillerError } from '../protocol/errors';
import type { ElementId, PageApi, PageReply } from '../protocol/pageApi';
import { describeException } from './consoleLog';
import { isPreloaded, preload } from './preloaded';
import { DocumentRefs, type RefCounter } from './refs';
import { Riders } from './riders';
import { UnseenFacts } from './snapshot/unseenFacts';

/** The frame element that shows a document. */
export interface FrameOwner {
  document: PageDocument;
  id: ElementId;
}

export interface World {
  contextId: number;
  /** The page script's exports. Unlike a context id, an object id cannot be mistaken for one in another process. */
  objectId: string;
}

export type PageMethod = keyof PageApi;
export type PageResult<Method extends PageMethod> = Awaited<ReturnType<PageApi[Method]>>;

/** The document was replaced, or its frame removed, before or during a call. */
export class DocumentGone extends TillerError {
  constructor(cause?: unknown) {
    super('stale_ref', 'The page has navigated. Take a new snapshot.', { cause });
  }
}

export function ignoreDocumentGone(error: unknown): undefined {
  if (!(error instanceof DocumentGone)) throw error;
  return undefined;
}

/** Frames share the worlds of one name, and a node keeps the classes of the frame that first touched it there. */
export function worldNameAt(frameDepth: number): string {
  return `tiller-${frameDepth}`;
}

/** The global that the page script defines. */
const PAGE_VARIABLE = 'tiller';
/** An element with that id would be a global too, but not the window's own. */
const PRELOADED = `Object.getOwnPropertyDescriptor(window, '${PAGE_VARIABLE}')?.value`;

/** For the main frame alone, since a frame's document has a world of its own. */
export function preloadPageScript(cdp: CdpSession, script: string): Promise<void> {
  const start = `function () {\n${script}\nreturn ${PAGE_VARIABLE}; }`;
  const source = `var ${PAGE_VARIABLE} = window === top ? (${start})() : undefined;`;
  return preload(cdp, { worldName: worldNameAt(0), variable: PAGE_VARIABLE, source });
}

/** One document of one frame, and Tiller's script in its isolated world. The script is put there on first use. */
export class PageDocument {
  readonly cdp: CdpSession;
  readonly frameId: string;
  readonly owner: FrameOwner | undefined;
  readonly refs: DocumentRefs;
  readonly unseenFacts = new UnseenFacts(this);
  readonly riders = new Riders();
  readonly #script: string;
  readonly #frameIds = new Map<ElementId, string>();
  #world: Promise<World> | undefined;
  #isGone = false;

  constructor(cdp: CdpSession, frameId: string, owner: FrameOwner | undefined, script: string, counter: RefCounter) {
    this.cdp = cdp;
    this.frameId = frameId;
    this.owner = owner;
    this.refs = new DocumentRefs(counter);
    this.#script = script;
  }

  get isGone(): boolean {
    return this.#isGone || (this.owner?.document.isGone ?? false);
  }

  get #depth(): number {
    return this.owner ? this.owner.document.#depth + 1 : 0;
  }

  /** A frame's document has a world of its own, in which nothing is preloaded. */
  startsWith(variable: string): boolean {
    return !this.owner && isPreloaded(this.cdp, variable);
  }

  markGone(): void {
    this.#isGone = true;
  }

  world(): Promise<World> {
    this.#world ??= this.#createWorld();
    return this.#world;
  }

  async call<Method extends PageMethod>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<PageResult<Method>> {
    const reply = await this.#dispatch(method, args);
    if ('refusal' in reply) throw new TillerError(reply.refusal.code, reply.refusal.message);
    return reply.value as PageResult<Method>;
  }

  /** Calls an export of the page script that takes or returns live objects. */
  async invoke(name: string, args: Protocol.Runtime.CallArgument[]): Promise<Protocol.Runtime.RemoteObject> {
    const { objectId } = await this.world();
    if (this.isGone) throw new DocumentGone();
    const { result, exceptionDetails } = await this.cdp
      .send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: 'function (name, ...args) { return this[name](...args); }',
        arguments: [{ value: name }, ...args],
        awaitPromise: true,
      })
      .catch((error: unknown) => this.#giveUp(error));
    if (exceptionDetails) {
      throw new TillerError('internal', `The page script failed: ${describeException(exceptionDetails)}`);
    }
    return result;
  }

  /** Lends the CDP object id of an element. */
  async withElement<Result>(id: ElementId, use: (objectId: string) => Promise<Result>): Promise<Result> {
    const { objectId } = await this.invoke('elementObject', [{ value: id }]);
    if (!objectId) throw new TillerError('stale_ref', 'The element has left the page. Take a new snapshot.');
    try {
      return await use(objectId);
    } finally {
      void this.cdp.send('Runtime.releaseObject', { objectId }).catch(ignoreCdpError);
    }
  }

  /** The frame that a frame element shows. It is asked for again if `isKnown` says that the last answer has gone. */
  async frameIdOf(id: ElementId, isKnown: (frameId: string) => boolean): Promise<string | undefined> {
    const known = this.#frameIds.get(id);
    if (known && isKnown(known)) return known;
    const describe = (objectId: string): Promise<Protocol.DOM.DescribeNodeResponse> =>
      this.cdp.send('DOM.describeNode', { objectId });
    const frameId = (await this.withElement(id, describe).catch(ignoreCdpError))?.node.frameId;
    if (frameId) this.#frameIds.set(id, frameId);
    return frameId;
  }

  async #dispatch(method: PageMethod, args: unknown[]): Promise<PageReply> {
    const riders = this.riders.take();
    let answers: unknown[] = [];
    try {
      const given = [method, args, riders.map(({ call }) => call)].map((value) => ({ value }));
      // One JSON string crosses CDP many times faster than the same data as an object.
      const { value } = (await this.invoke('dispatch', given)) as { value: string };
      // The page script is built from the same types.
      const reply = JSON.parse(value) as PageReply & { answers: unknown[] };
      answers = reply.answers;
      return reply;
    } finally {
      for (const [index, rider] of riders.entries()) rider.answer(answers[index]);
    }
  }

  async #createWorld(): Promise<World> {
    try {
      const worldName = worldNameAt(this.#depth);
      const world = await this.cdp.send('Page.createIsolatedWorld', { frameId: this.frameId, worldName });
      const contextId = world.executionContextId;
      const evaluate = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> =>
        this.cdp.send('Runtime.evaluate', { expression, contextId });
      const preloaded = this.startsWith(PAGE_VARIABLE) ? await evaluate(PRELOADED) : undefined;
      // Preloading only saves time, and nothing depends on it.
      const { result, exceptionDetails } = preloaded?.result.objectId ? preloaded : await evaluate(this.#script);
      if (exceptionDetails || !result.objectId) {
        throw new TillerError('internal', `The page script did not start: ${result.description ?? result.type}`);
      }
      return { contextId, objectId: result.objectId };
    } catch (error) {
      return this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): never {
    if (!(error instanceof CdpError)) throw error;
    this.markGone();
    throw new DocumentGone(error);
  }
}
