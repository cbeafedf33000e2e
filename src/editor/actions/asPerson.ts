import * as vscode from 'vscode';
import { PERSON } from '../../protocol/caller';
import type { PanelCommand, PanelInput, PanelResult } from '../../protocol/uiCommands';
import type { WindowRuntime } from '../windowRuntime';

/** Work that ends sooner shows no notification, which would only flash. */
const QUIET_MS = 400;

type Work<Result> = (signal: AbortSignal, report: (message: string) => void) => Promise<Result>;

/** Shows work that takes long as a notification with a Cancel button, which aborts the signal. */
export async function withProgress<Result>(title: string, work: Work<Result>): Promise<Result> {
  const controller = new AbortController();
  let shown: vscode.Progress<{ message: string }> | undefined;
  const result = work(controller.signal, (message) => shown?.report({ message }));
  const show = (): void => {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress, token) => {
      shown = progress;
      token.onCancellationRequested(() => controller.abort());
      return Promise.allSettled([result]);
    });
  };
  const timer = setTimeout(show, QUIET_MS);
  return result.finally(() => clearTimeout(timer));
}

/** Runs one of the person's commands through the pipeline, with progress under this title. */
export function asPerson<Name extends PanelCommand>(
  runtime: WindowRuntime,
  title: string,
  command: Name,
  input: PanelInput<Name>,
): Promise<PanelResult<Name>> {
  return withProgress(title, async (signal, onProgress) => {
    const { pipeline } = await (await runtime.require()).start();
    const { data } = await pipeline.run(PERSON, command, input, { signal, onProgress });
    // The command's name settles the type of its result.
    return data as PanelResult<Name>;
  });
}
