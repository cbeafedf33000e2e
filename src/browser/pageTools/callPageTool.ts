import type { Protocol } from 'devtools-protocol';
import { CdpError, ignoreCdpError } from '../../cdp/cdpSession';
import { Emitter } from '../../protocol/emitter';
import { TillerError } from '../../protocol/errors';
import { showRemote } from '../inspect/consoleText';
import { DialogOpen, type Turn } from '../turn';
import type { PageTool } from './offeredTools';

export type ToolOutcome =
  | { outcome: 'returned'; output: unknown }
  | { outcome: 'failed'; message: string }
  | { outcome: 'navigated' | 'heldByDialog' };

export async function callPageTool(turn: Turn, { cdp, declared }: PageTool, input: object): Promise<ToolOutcome> {
  const { load } = turn.tab;
  const { documentCount } = load;
  const responses = new Map<string, Protocol.WebMCP.ToolRespondedEvent>();
  const onResponse = new Emitter();
  const stopListening = cdp.on('WebMCP.toolResponded', (response) => {
    responses.set(response.invocationId, response);
    onResponse.emit();
  });
  // Chromium 156 gives no ids. Newer versions do, and take exactly one of the two.
  const tool = declared.toolId ? { toolId: declared.toolId } : { toolName: declared.name };
  const { scriptTimeoutMs } = turn.options;
  let cancel: (() => void) | undefined;
  try {
    const { invocationId } = await turn.run(() =>
      cdp.send('WebMCP.invokeTool', { frameId: declared.frameId, input, ...tool }),
    );
    cancel = () => void cdp.send('WebMCP.cancelInvocation', { invocationId }).catch(ignoreCdpError);
    const hasEnded = (): boolean => responses.has(invocationId) || load.documentCount !== documentCount;
    if (!(await turn.until(hasEnded, scriptTimeoutMs, [onResponse]))) {
      const cause = `The page's tool did not answer within ${scriptTimeoutMs} ms, and was cancelled.`;
      throw new TillerError('timeout', `${cause} Take a snapshot to see what it did, or raise scriptTimeoutMs.`);
    }
    return outcomeOf(responses.get(invocationId));
  } catch (error) {
    if (error instanceof DialogOpen) return { outcome: 'heldByDialog' };
    if (error instanceof CdpError) return { outcome: 'failed', message: error.message };
    cancel?.();
    throw error;
  } finally {
    stopListening();
  }
}

function outcomeOf(response: Protocol.WebMCP.ToolRespondedEvent | undefined): ToolOutcome {
  if (!response) return { outcome: 'navigated' };
  const { status, exception, errorText = '' } = response;
  if (status === 'Completed') return { outcome: 'returned', output: response.output };
  return { outcome: 'failed', message: exception ? showRemote(exception) : errorText || status };
}
