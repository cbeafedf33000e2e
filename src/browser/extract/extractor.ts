import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { CdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { ExtractApi } from '../../protocol/extractApi';
import type { PageReply } from '../../protocol/pageApi';
import { describeException } from '../consoleLog';
import { DocumentGone, type PageDocument } from '../pageDocument';

type Result<Method extends keyof ExtractApi> = Awaited<ReturnType<ExtractApi[Method]>>;

/** The object id of the bundle's exports, in each document that has needed it. */
const loaded = new WeakMap<PageDocument, Promise<string | undefined>>();

/** Calls the extraction bundle, which is put beside a document's page script on first use. */
export class Extractor {
  readonly #assetsDir: string;

  constructor(assetsDir: string) {
    this.#assetsDir = assetsDir;
  }

  async call<Method extends keyof ExtractApi>(
    document: PageDocument,
    method: Method,
    ...args: Parameters<ExtractApi[Method]>
  ): Promise<Result<Method>> {
    const result = await callFunction(document, {
      objectId: await this.#exportsIn(document),
      functionDeclaration: 'function (method, args) { return this.dispatch(method, args); }',
      arguments: [{ value: method }, { value: args }],
    });
    // The bundle is built from the same types.
    const reply = JSON.parse(String(result.value)) as PageReply;
    if ('refusal' in reply) throw new TillerError(reply.refusal.code, reply.refusal.message);
    return reply.value as Result<Method>;
  }

  /** The object id of the bytes of a `blob:` document, if they are still there. */
  async ownBlob(document: PageDocument): Promise<string | undefined> {
    const objectId = await this.#exportsIn(document);
    return (await callFunction(document, { objectId, functionDeclaration: 'function () { return this.ownBlob(); }' }))
      .objectId;
  }

  #exportsIn(document: PageDocument): Promise<string | undefined> {
    const loading = loaded.get(document) ?? this.#load(document);
    loaded.set(document, loading);
    return loading;
  }

  async #load(document: PageDocument): Promise<string | undefined> {
    const bundle = await readFile(path.join(this.#assetsDir, 'extract.js'), 'utf8');
    const { objectId } = await document.world();
    const functionDeclaration = `function (tiller) {\n${bundle}\nreturn extract; }`;
    return (await callFunction(document, { objectId, functionDeclaration, arguments: [{ objectId }] })).objectId;
  }
}

async function callFunction(
  document: PageDocument,
  call: Protocol.Runtime.CallFunctionOnRequest,
): Promise<Protocol.Runtime.RemoteObject> {
  if (document.isGone) throw new DocumentGone();
  const { result, exceptionDetails } = await document.cdp
    .send('Runtime.callFunctionOn', { ...call, awaitPromise: true })
    .catch((error: unknown) => {
      throw error instanceof CdpError ? new DocumentGone(error) : error;
    });
  if (exceptionDetails) throw new TillerError('internal', `Extraction failed: ${describeException(exceptionDetails)}`);
  return result;
}
