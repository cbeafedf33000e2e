import { fork, type Serializable } from 'node:child_process';

export interface Apart {
  script: string;
  execArgv?: string[];
  signal: AbortSignal;
  /** For a process that ends with no answer. It is given the signal or the exit code. */
  failure: (reason: string) => Error;
}

/** Gets one answer from a process of its own, which ends with the call and takes its memory along. */
export async function askApart<Answer>(question: Serializable, apart: Apart): Promise<Answer> {
  const { script, execArgv = [], signal, failure } = apart;
  const child = fork(script, {
    execArgv,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    signal,
  });
  try {
    return await new Promise<Answer>((resolve, reject) => {
      child.once('message', resolve).on('error', reject);
      child.once('exit', (code, signalName) => reject(failure(String(signalName ?? code ?? 'no reason'))));
      // A process that has gone is told of by its exit.
      child.send(question, () => undefined);
    });
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    child.kill();
  }
}
