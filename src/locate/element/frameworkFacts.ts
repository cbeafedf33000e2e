import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { FrameworkFacts } from '../../protocol/frameworkApi';
import { shorten } from '../../protocol/shorten';
import { parseJson } from '../../store/plainFiles';
import type { Inspection, Subject } from './inspection';

const text = z.string().transform((given) => shorten(given, 300).replace(/\s+/g, ' '));
const count = z.int().min(0);

const factsSchema = z.object({
  framework: text.optional(),
  holders: z.array(
    z.object({
      node: count,
      label: text,
      isBeyondPortal: z.boolean(),
      isReacts: z.boolean(),
      isReactRoot: z.boolean(),
      hasJQueryTable: z.boolean(),
      handlers: z.array(z.object({ event: text, keeper: text, handler: count })),
      attributes: z.record(z.string(), text),
    }),
  ),
  renderings: z.array(
    z.object({
      component: text.optional(),
      file: z.string().max(4096).optional(),
      line: count.optional(),
      column: count.optional(),
      stack: z.string().optional(),
      tagName: text.optional(),
    }),
  ),
}) satisfies z.ZodType<FrameworkFacts>;

export interface LiveFacts extends FrameworkFacts {
  /** The object ids behind the indexes. */
  objects: (string | undefined)[];
}

/** What frameworks have noted on an element. Where the page has broken what that needs, only the element is known. */
export async function readFrameworkFacts(inspection: Inspection, subject: Subject): Promise<LiveFacts> {
  const { document } = subject;
  const { objectGroup, assetsDir } = inspection;
  const [backendNodeId, bundle] = await Promise.all([
    inspection.backendNodeIdOf(subject),
    readFile(path.join(assetsDir, 'frameworks.js'), 'utf8'),
  ]);
  const { objectId } = (await inspection.send(document, 'DOM.resolveNode', { backendNodeId, objectGroup })).object;
  const { result } = await inspection.send(document, 'Runtime.callFunctionOn', {
    objectId,
    objectGroup,
    functionDeclaration: `function () { const frameworks = {}; ${bundle}\n return frameworks.describe(this); }`,
    silent: true,
  });
  const request = result.objectId === undefined ? undefined : { objectId: result.objectId, ownProperties: true };
  const items = request ? (await inspection.send(document, 'Runtime.getProperties', request)).result : [];
  const facts = factsSchema.safeParse(parseJson(String(items[0]?.value?.value))).data;
  if (facts) return { ...facts, objects: items.map(({ value }) => value?.objectId) };
  const alone = {
    node: 0,
    label: '',
    isBeyondPortal: false,
    isReacts: false,
    isReactRoot: false,
    hasJQueryTable: false,
  };
  return { holders: [{ ...alone, handlers: [], attributes: {} }], renderings: [], objects: [objectId] };
}
