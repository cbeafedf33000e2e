import * as z from 'zod';
import { callPageTool } from '../browser/pageTools/callPageTool';
import type { PageTool } from '../browser/pageTools/offeredTools';
import type { Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { recordOf } from '../recording/sessionRecord';
import { defineTabCommand, type Reply } from './command';
import { pageOutput } from './outputs/contentOutputs';
import { continuedReply, pagedReply, paging } from './replies/pageReply';
import { NO_RESULT, scriptError } from './replies/scriptError';
import { takeEvents } from './replies/tabEvents';

const MAX_INPUT_LENGTH = 1_000_000;

/** A result in the form of MCP's own, with nothing but text in it. */
const textResult = z.object({
  content: z.array(z.object({ type: z.literal('text'), text: z.string() })).min(1),
  structuredContent: z.undefined().optional(),
  isError: z.boolean().optional(),
});

export const browserPageTools = defineTabCommand({
  name: 'browser_page_tools',
  title: "The page's own tools",
  description: "List the page's WebMCP tools, or call one by name.",
  effect: 'consequential',
  limitsItsScripts: true,
  input: {
    name: z.string().optional(),
    // Published as text, since some providers refuse an object with free keys.
    input: z
      .preprocess(
        (given) => (typeof given === 'object' ? JSON.stringify(given) : given),
        z.string().max(MAX_INPUT_LENGTH),
      )
      .optional()
      .describe('JSON'),
    ...paging,
  },
  output: () => ({
    ...pageOutput(),
    tools: z.array(z.looseObject({ name: z.string() })).optional(),
    output: z.unknown().optional(),
  }),
  scope: ({ name }) => (name === undefined ? 'read' : 'act'),
  async run({ turn, options }, { name, input, maxChars, cursor }) {
    if (!options.pageTools) {
      throw new TillerError('forbidden', 'Page tools are off. Ask the user to set pageTools (--page-tools).');
    }
    if (cursor !== undefined) return continuedReply(turn.tab, cursor, { maxChars });
    if (name === undefined && input !== undefined) throw new TillerError('invalid_input', "input needs a tool's name.");
    const { pageTools, ready } = turn.tab;
    await turn.run(() => ready);
    if (!pageTools.isSupported) {
      throw new TillerError('unsupported', 'This browser has no WebMCP. Use a newer Chromium.');
    }
    if (name === undefined) return listReply(turn, maxChars);
    const tool = openTools(turn).find((candidate) => candidate.name === name);
    if (!tool) {
      throw new TillerError('not_found', 'The page has no tool of that name now. Call without one to list them.');
    }
    const given = parseObject(input ?? '{}');
    await turn.guard?.allow({
      hosts: turn.tab.sites.around(tool.declared.frameId),
      consequence: 'pageTool',
      step: `Call the page's tool ${JSON.stringify(name)}`,
      values: Object.entries(given).map(([key, value]) => ({ name: key, value: JSON.stringify(value) })),
      isUnchanged: () => Promise.resolve(pageTools.all.some(({ declared }) => declared === tool.declared)),
    });
    recordOf(turn.tab.session).noteUnrecorded('browser_page_tools');
    return callReply(turn, tool, given, maxChars);
  },
});

function parseObject(json: string): object {
  try {
    return z.looseObject({}).parse(JSON.parse(json));
  } catch (error) {
    throw new TillerError('invalid_input', 'input is a JSON object, such as {"query":"shoes"}.', { cause: error });
  }
}

function openTools({ tab, guard }: Turn): PageTool[] {
  return tab.pageTools.all.filter(({ declared }) => !guard?.hides(declared));
}

function listReply(turn: Turn, maxChars: number | undefined): Reply {
  const { tab } = turn;
  const { dropped } = tab.pageTools;
  const tools = openTools(turn).map(({ name, declared }) => {
    const inputSchema: unknown = declared.inputSchema;
    const { description, annotations, frameId } = declared;
    return { name, description, inputSchema, annotations, inFrame: frameId !== tab.targetId };
  });
  const lines = tools.map(({ name, description, inputSchema, annotations, inFrame }) => {
    const hints = Object.entries({ ...annotations, inFrame }).flatMap(([hint, holds]) => (holds ? hint : []));
    const schema = inputSchema === undefined ? '' : `\n  input: ${JSON.stringify(inputSchema)}`;
    return `${name}${hints.length > 0 ? ` (${hints.join(', ')})` : ''}: ${description.replace(/\s+/g, ' ')}${schema}`;
  });
  const remarks = tools.length === 0 ? ['The page offers no tools.'] : [];
  if (dropped > 0) remarks.push(`${dropped} more are left out: the page has too many, or they are too large.`);
  return pagedReply(tab, lines.join('\n'), { maxChars, remarks, isSamePlace: true, data: { tools } });
}

async function callReply(turn: Turn, tool: PageTool, input: object, maxChars: number | undefined): Promise<Reply> {
  const result = await callPageTool(turn, tool, input);
  if (result.outcome === 'failed') throw scriptError("The page's tool failed", result.message);
  if (result.outcome !== 'returned') {
    const remarks = [NO_RESULT[result.outcome]];
    return pagedReply(turn.tab, '', { remarks, events: await takeEvents(turn), isSamePlace: true });
  }
  const { output = null } = result;
  const { data: asText } = textResult.safeParse(output);
  const plain = typeof output === 'string' ? output : JSON.stringify(output);
  const text = asText?.content.map((part) => part.text).join('\n') ?? plain;
  if (asText?.isError) throw scriptError("The page's tool failed", text);
  return pagedReply(turn.tab, text, { maxChars, events: await takeEvents(turn), isSamePlace: true, data: { output } });
}
