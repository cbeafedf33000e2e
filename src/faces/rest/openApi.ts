import { STATUS_CODES } from 'node:http';
import * as z from 'zod';
import type { Command } from '../../commands/command';
import { ERROR_STATUS, TillerError } from '../../protocol/errors';
import { VERSION } from '../../protocol/version';
import { MAX_BODY_BYTES } from '../http/json';
import { REST_ROUTES, type RestRoute } from './restRoutes';

type Schema = z.core.JSONSchema.JSONSchema;
type Json = Record<string, unknown>;

const JSON_TYPE = 'application/json';
const PARAMETER = /:(\w+)/g;

/** Describes every REST route, from the routes' table and the commands' own schemas. */
export function openApiDocument(commands: readonly Command[]): Json {
  const tools = commands.filter(({ ownerOnly, isQuick }) => !ownerOnly && !isQuick);
  const toolRoutes = tools.map(({ name }): RestRoute => ({ method: 'POST', path: `/v1/tools/${name}`, command: name }));
  const paths: Record<string, Json> = { '/health': { get: healthOperation() } };
  const schemas: Record<string, Schema> = { Error: errorSchema() };
  for (const route of [...REST_ROUTES, ...toolRoutes]) {
    const command = commands.find(({ name }) => name === route.command);
    if (!command) throw new TillerError('internal', `${route.path} stands for no command.`);
    const path = route.path.replace(PARAMETER, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, command) };
    schemas[replyNameOf(command)] = replySchemaOf(command);
  }
  const description = `A real browser for agents and scripts. A body is JSON of up to ${MAX_BODY_BYTES} bytes.`;
  return {
    openapi: '3.1.0',
    info: { title: 'Tiller', version: VERSION, description, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: '/' }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas,
      responses: { Error: { description: 'A failure, with a stable code.', content: jsonOf(schemaNamed('Error')) } },
    },
  };
}

function operationOf(route: RestRoute, command: Command): Json {
  const { method, path, fixed = {}, takes, status = 200, fileTypes = [] } = route;
  const { properties = {}, required = [] } = toSchema(command.input, 'input');
  const inPath = [...path.matchAll(PARAMETER)].flatMap(([, name]) => name ?? []);
  const names = (takes ?? Object.keys(properties)).filter((name) => !inPath.includes(name) && !(name in fixed));
  const parameter = (name: string, where: string): Json => {
    return { name, in: where, required: where === 'path' || required.includes(name), schema: properties[name] };
  };
  const needed = required.filter((name) => names.includes(name));
  const fields = Object.fromEntries(names.map((name) => [name, properties[name]]));
  const body = { type: 'object', properties: fields, required: needed, additionalProperties: false };
  const files = Object.fromEntries(fileTypes.map((type) => [type, {}]));
  const failure = { $ref: '#/components/responses/Error' };
  return {
    operationId: toIdentifier(`${method.toLowerCase()}${path.replace('/v1', '')}`),
    summary: route.summary ?? command.title,
    description: route.summary ?? command.description,
    tags: [/^\/v1\/(tools|sessions)\b/.exec(path)?.[1] ?? (command.isOversight ? 'oversight' : 'quick')],
    parameters: [
      ...inPath.map((name) => parameter(name, 'path')),
      ...(method === 'POST' ? [] : names.map((name) => parameter(name, 'query'))),
    ],
    requestBody: method === 'POST' ? { required: needed.length > 0, content: jsonOf(body) } : undefined,
    responses: {
      [status]: {
        description: STATUS_CODES[status],
        content: { ...files, ...jsonOf(schemaNamed(replyNameOf(command))) },
      },
      '4XX': failure,
      '5XX': failure,
    },
  };
}

function healthOperation(): Json {
  const reply = z.object({ status: z.literal('ok'), name: z.literal('tiller'), version: z.string() });
  const responses = { 200: { description: 'OK', content: jsonOf(toSchema(reply, 'input')) } };
  return { operationId: 'getHealth', summary: 'Whether Tiller is up', security: [], responses };
}

/** As for an input, so that it allows the fields which a later release adds. */
function replySchemaOf({ output }: Command): Schema {
  return toSchema(z.object({ text: z.string().describe('What an agent reads.'), ...output?.() }), 'input');
}

function errorSchema(): Schema {
  const statuses = Object.entries(ERROR_STATUS).map(([code, status]) => `${code} (${status})`);
  const code = z.string().describe(`One of ${statuses.join(', ')}.`);
  return toSchema(z.strictObject({ error: z.strictObject({ code, message: z.string() }) }), 'output');
}

function toSchema(type: z.ZodType, io: 'input' | 'output'): Schema {
  return { ...z.toJSONSchema(type, { io }), $schema: undefined };
}

function replyNameOf({ name }: Command): string {
  return toIdentifier(`_${name}_reply`);
}

function toIdentifier(words: string): string {
  return words.replace(/[^a-z]+(.)/g, (_match, letter: string) => letter.toUpperCase());
}

function schemaNamed(name: string): Json {
  return { $ref: `#/components/schemas/${name}` };
}

function jsonOf(schema: object): Json {
  return { [JSON_TYPE]: { schema } };
}
