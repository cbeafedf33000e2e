import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Reply } from '../commands/command';
import { PROGRESS_METHOD, RUN_METHOD, STOPPED_METHOD } from '../faces/mcp/joinProtocol';
import { streamTransport } from '../faces/mcp/streamTransport';
import { isErrorCode, TillerError, type ErrorCode } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import { stoppedError } from '../protocol/stop';
import { leaveRuntime, type JoinedRuntime } from '../runtime/joinRuntime';
import type { OnProgress, ToolRunner } from './toolRunner';

const replySchema = z.object({
  text: z.string(),
  data: z.record(z.string(), z.unknown()).optional(),
  image: z.object({ mimeType: z.string(), base64: z.string() }).optional(),
});
/** A newer runtime may have a code that this command does not know. */
const codeSchema = z.custom<ErrorCode>(isErrorCode).catch('internal');
const outcomeSchema = z.union([
  z.object({ reply: replySchema }),
  z.object({ failure: z.object({ code: codeSchema, message: z.string() }) }),
]);

export async function joinedRunner(runtime: JoinedRuntime, log: Logger, onProgress: OnProgress): Promise<ToolRunner> {
  const { socket } = runtime;
  const transport = streamTransport(socket, socket, log);
  const waiting = new Map<unknown, (answer: JSONRPCMessage | undefined) => void>();
  const closed = new Promise<undefined>((resolve) => socket.once('close', () => resolve(undefined)));
  let lastId = 0;
  let isStopped = false;
  transport.onmessage = (message) => {
    if (!('method' in message)) waiting.get(message.id)?.(message);
    else if (message.method === PROGRESS_METHOD) onProgress(String(message.params?.message));
    else if (message.method === STOPPED_METHOD) isStopped = true;
  };
  transport.onclose = () => socket.destroy();
  await transport.start();

  return {
    async run(name, input = {}) {
      const id = ++lastId;
      const answered = new Promise<JSONRPCMessage | undefined>((resolve) => waiting.set(id, resolve));
      void transport.send({ jsonrpc: '2.0', id, method: RUN_METHOD, params: { name, input } });
      const answer = await Promise.race([answered, closed]);
      waiting.delete(id);
      if (!answer && isStopped) throw stoppedError();
      if (!answer) throw new TillerError('session_gone', `The runtime at ${runtime.origin} closed. Try again.`);
      return replyIn(answer);
    },
    close: () => leaveRuntime(runtime),
  };
}

function replyIn(answer: JSONRPCMessage): Reply {
  const outcome = 'result' in answer ? outcomeSchema.safeParse(answer.result).data : undefined;
  if (!outcome) {
    throw new TillerError('unsupported', 'The runtime and the tiller command differ in version. Update the older one.');
  }
  if ('failure' in outcome) throw new TillerError(outcome.failure.code, outcome.failure.message);
  return outcome.reply;
}
