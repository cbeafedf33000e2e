import type { Readable, Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Logger } from '../../protocol/host';

/** Well over the limit on a tool's input, so that such a call is refused by name and the connection lives on. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** MCP as lines of JSON, over standard input and output or a socket. A line that is no message is answered as such. */
export function streamTransport(input: Readable, output: Writable, log: Logger): StdioServerTransport {
  const transport = new StdioServerTransport(input, output, { maxBufferSize: MAX_LINE_BYTES });
  const refuse = (code: ErrorCode, message: string): void => {
    void transport.send({ jsonrpc: '2.0', error: { code, message } });
  };
  transport.onerror = (error) => {
    if (error instanceof SyntaxError) refuse(ErrorCode.ParseError, 'The line is not JSON. Send one message a line.');
    else if (error instanceof z.ZodError) refuse(ErrorCode.InvalidRequest, 'The line is not a JSON-RPC 2.0 message.');
    else log.warn('An MCP connection failed', { error: error.message });
  };
  return transport;
}
