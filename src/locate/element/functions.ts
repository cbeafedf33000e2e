import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import type { PageDocument } from '../../browser/pageDocument';
import { isOwnPlace, type SourcePlace } from '../../protocol/sourcePlace';
import { placeOfScript } from '../scriptPlaces';
import type { Inspection } from './inspection';

const MAX_BINDINGS = 5;
const MAX_WRAPPINGS = 3;
const SCOPES_SEARCHED = 2;
const MAX_CAPTURED = 12;

const locationSchema = z.object({ scriptId: z.string(), lineNumber: z.number(), columnNumber: z.number() });

type Properties = Protocol.Runtime.GetPropertiesResponse;

/** Reads the functions of one document, and runs none of them. */
export class Functions {
  readonly #inspection: Inspection;
  readonly #document: PageDocument;

  constructor(inspection: Inspection, document: PageDocument) {
    this.#inspection = inspection;
    this.#document = document;
  }

  propertiesOf(objectId: string): Promise<Properties> {
    return this.#inspection.send(this.#document, 'Runtime.getProperties', { objectId, ownProperties: true });
  }

  /** Where it was written, through `bind` and through a library's wrappers such as `debounce`. Nothing for a built-in. */
  async placeOf(objectId: string, wrappings = 0): Promise<SourcePlace | undefined> {
    const properties = await this.#unbound(objectId);
    const location = locationSchema.safeParse(internal(properties, 'FunctionLocation')?.value).data;
    if (!location) return undefined;
    const { turn } = this.#inspection;
    const place = await turn.run(() => placeOfScript(turn.tab, location, { cdp: this.#document.cdp }));
    if (!place.isLibrary || wrappings === MAX_WRAPPINGS) return place;
    const captured = await this.#capturedBy(properties);
    const inner = await Promise.all(
      captured.map((each) => this.placeOf(each, Math.max(wrappings + 1, MAX_WRAPPINGS - 1))),
    );
    return inner.find(isOwnPlace) ?? place;
  }

  async #unbound(objectId: string): Promise<Properties> {
    let properties = await this.propertiesOf(objectId);
    for (let bindings = 0; bindings < MAX_BINDINGS; bindings++) {
      const target = internal(properties, 'TargetFunction')?.objectId;
      if (!target) break;
      properties = await this.propertiesOf(target);
    }
    return properties;
  }

  /** The functions in its nearest closures. A large one is a whole library, and tells nothing. */
  async #capturedBy(properties: Properties): Promise<string[]> {
    const listId = internal(properties, 'Scopes')?.objectId;
    const scopes = listId ? (await this.propertiesOf(listId)).result : [];
    const closures = scopes.flatMap(({ value }) => {
      return value?.objectId && /^(Closure|Block)/.test(value.description ?? '') ? [value.objectId] : [];
    });
    const variables = await Promise.all(closures.slice(0, SCOPES_SEARCHED).map((each) => this.propertiesOf(each)));
    const small = variables.filter(({ result }) => result.length <= 2 * MAX_CAPTURED).flatMap(({ result }) => result);
    return small
      .flatMap(({ value }) => (value?.type === 'function' ? (value.objectId ?? []) : []))
      .slice(0, MAX_CAPTURED);
  }
}

function internal({ internalProperties = [] }: Properties, name: string): Protocol.Runtime.RemoteObject | undefined {
  return internalProperties.find((property) => property.name === `[[${name}]]`)?.value;
}
