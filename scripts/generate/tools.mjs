import { importSource } from '../importSource.mjs';
import { replaceGenerated, table } from './markdown.mjs';

const { COMMANDS } = await importSource('src/commands/registry.ts');

const code = (value) => `\`${value}\``;

function numberRange({ type, minimum, maximum }) {
  const [low, high] = [minimum, maximum].map((bound) =>
    Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  if (low === undefined) return high === undefined ? type : `${type}, up to ${high}`;
  return high === undefined ? `${type}, ${low} or more` : `${type}, ${low} to ${high}`;
}

function valuesOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf) return schema.anyOf.map(valuesOf).join(' or ');
  if (schema.type === 'array') {
    const limit = schema.maxItems === undefined ? '' : `, up to ${schema.maxItems} items`;
    return `list of ${valuesOf(schema.items ?? {})}${limit}`;
  }
  if (schema.type === 'integer' || schema.type === 'number') return numberRange(schema);
  return [schema.type ?? 'any'].flat().join(' or ');
}

/** One row for each argument, followed by those of the objects that it holds. */
function argumentRows({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const name = prefix + key;
    const row = [code(name), valuesOf(schema), required.includes(key) ? 'yes' : '', schema.description ?? ''];
    return [row, ...argumentRows(schema.items ?? schema, schema.items ? `${name}[].` : `${name}.`)];
  });
}

function overviewRow({ name, title, effect, core }) {
  return [`[${code(name)}](#${name})`, title, effect, core ? 'yes' : ''];
}

function section({ name, description, input }) {
  const rows = argumentRows(input.toJSONSchema({ io: 'input' }));
  const parts = [`## ${name}`, description, table(['Argument', 'Value', 'Required', 'Meaning'], rows)];
  // Markdown would take a bare <name> for a tag, and hide it.
  return parts.join('\n\n').replace(/`[^`\n]*`|</g, (match) => (match === '<' ? '&lt;' : match));
}

export function withToolReference(page) {
  const tools = COMMANDS.filter(({ ownerOnly, isQuick }) => !ownerOnly && !isQuick);
  const overview = table(['Tool', 'Title', 'Effect', 'Core'], tools.map(overviewRow));
  return replaceGenerated(page, [overview, ...tools.map(section)].join('\n\n'));
}
