import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { TillerError } from '../../protocol/errors';

export function errorResult({ code, message }: TillerError): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: `${code}: ${message}` }] };
}
