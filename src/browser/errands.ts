import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { CdpSession } from '../cdp/cdpSession';
import type { ErrandApi } from '../protocol/errandApi';
import type { Host } from '../protocol/host';
import { describeException } from './consoleLog';
import type { Turn } from './turn';

/** Where an errand runs: beside this object, in its world. */
export interface Place {
  cdp: CdpSession;
  objectId: string;
}

/** The browser refused what an errand asked for, such as more storage than a site may have. */
export class ErrandFailed extends Error {
  override readonly name = 'ErrandFailed';
}

/** The script of `ErrandApi`. It leaves nothing behind in the page. */
export class Errands {
  /** An expression whose value is the API. */
  readonly source: string;

  static async load(host: Pick<Host, 'assetsDir'>): Promise<Errands> {
    return new Errands(await readFile(path.join(host.assetsDir, 'errands.js'), 'utf8'));
  }

  private constructor(script: string) {
    this.source = `(() => { const errands = {}; ${script}\n return errands.api; })()`;
  }

  run<Name extends keyof ErrandApi>(
    turn: Turn,
    place: Place,
    name: Name,
    ...args: Parameters<ErrandApi[Name]>
  ): Promise<Awaited<ReturnType<ErrandApi[Name]>>> {
    return turn.run(() => this.runApart(place, name, ...args));
  }

  /** For undoing something, which must happen even when the turn is over. */
  async runApart<Name extends keyof ErrandApi>(
    { cdp, objectId }: Place,
    name: Name,
    ...args: Parameters<ErrandApi[Name]>
  ): Promise<Awaited<ReturnType<ErrandApi[Name]>>> {
    const { result, exceptionDetails } = await cdp.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: `function (name, args) { return ${this.source}[name](...args); }`,
      arguments: [{ value: name }, { value: args }],
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new ErrandFailed(describeException(exceptionDetails));
    // The script is built from the same types.
    return result.value as Awaited<ReturnType<ErrandApi[Name]>>;
  }
}
