import { toTillerError } from '../protocol/errors';

/** What a command has to show, in both of its forms. */
export interface Printable {
  text: string;
  json: Record<string, unknown>;
}

/** A page must not be able to send commands to the terminal that shows its text. */
function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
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
    console.log(asJson ? JSON.stringify(json) : withoutControls(text));
  } catch (thrown) {
    const { code, message } = toTillerError(thrown);
    if (asJson) console.log(JSON.stringify({ error: { code, message } }));
    printFailure(thrown);
  }
}
