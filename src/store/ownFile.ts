import * as z from 'zod';
import { TillerError } from '../protocol/errors';
import { parseJson, readIfPresent } from './plainFiles';
import { storageFailure } from './storageFailure';
import { createWhole, replaceWhole } from './wholeFile';

/** A small owner-only JSON file that Tiller writes for itself. It appears whole, or not at all. */
export class OwnFile<Content extends object> {
  readonly #path: string;
  readonly #version: number;
  readonly #schema: z.ZodType<Content>;

  constructor(path: string, version: number, schema: z.ZodType<Content>) {
    this.#path = path;
    this.#version = version;
    this.#schema = schema;
  }

  async read(): Promise<Content | undefined> {
    const text = await readIfPresent(this.#path);
    if (text === undefined) return undefined;
    const fields = parseJson(text.trim());
    const version = z.object({ version: z.number() }).safeParse(fields).data?.version;
    if (version !== undefined && version > this.#version) {
      throw new TillerError('unsupported', `${this.#path} was written by a newer Tiller. Update Tiller.`);
    }
    const content = this.#schema.safeParse(fields).data;
    if (content && version === this.#version) return content;
    throw new TillerError('storage_failed', `${this.#path} is damaged. Delete it, and Tiller makes a new one.`);
  }

  /** Of several processes that make it at once, all get the first one's. */
  async readOrCreate(make: () => Content | Promise<Content>): Promise<Content> {
    const known = await this.read();
    if (known) return known;
    const content = await make();
    await this.#guarded(createWhole(this.#path, this.#textOf(content)));
    return (await this.read()) ?? content;
  }

  write(content: Content): Promise<void> {
    return this.#guarded(replaceWhole(this.#path, this.#textOf(content)));
  }

  #textOf(content: Content): string {
    return `${JSON.stringify({ version: this.#version, ...content }, undefined, 2)}\n`;
  }

  #guarded<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      throw storageFailure(this.#path, error);
    });
  }
}
