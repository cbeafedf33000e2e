import { hasCode, TillerError, toTillerError } from '../protocol/errors';

/** What a command has to show, in both of its forms. */
export interface Printable {
  text: string;
  json: Record<string, unknown>;
}

/** A page must not be able to send commands to the terminal that shows its text. */
function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Unlike the console, this notices a full disk. A reader that has had enough, such as `head`, is no failure. */
function printLine(line: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (error?: Error | null): void => {
      if (!error || hasCode(error, 'EPIPE')) resolve();
      else reject(new TillerError('storage_failed', `The output could not be written: ${error.message}.`));
    };
    process.stdout.on('error', finish).write(`${line}\n`, finish);
  });
}

export function printProgress(message: string): void {
  console.error(withoutControls(message));
}

/** Says why a command failed, and fails the process. A signal's exit code stays. */
export function printFailure(thrown: unknown): void {
  const { code, message } = toTillerError(thrown);
  console.error(withoutControls(`${code}: ${message}`));
  process.exitCode ??= 1;
}

/** Prints a command's result. As JSON, a failure is printed too, in the form that REST gives it. */
export async function printResult(result: Promise<Printable>, asJson: boolean): Promise<void> {
  try {
    const { text, json } = await result;
    await printLine(asJson ? JSON.stringify(json) : withoutControls(text));
  } catch (thrown) {
    const { code, message } = toTillerError(thrown);
    if (asJson) console.log(JSON.stringify({ error: { code, message } }));
    printFailure(thrown);
  }
}
