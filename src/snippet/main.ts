import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { inspect, stripVTControlCharacters } from 'node:util';
import { compileFunction, constants } from 'node:vm';
import type { Dialog, Page } from 'playwright-core';
import { MAX_SNIPPET_OUTPUT, type SnippetHelper, type ToSnippet } from '../protocol/snippetApi';
import { connect, pageOf, targetIdOf } from './connect';
import { endWithParent, hear, tell } from './parent';

// The process that runs one caller's snippets. It is no sandbox: code here has the user's full rights.

const state = {};
const helpings = new Map<number, (answer: Extract<ToSnippet, { kind: 'helped' }>) => void>();
let lastHelpId = 0;
let isRunning = false;

const connecting = connect().then((context) => context.on('dialog', answerDialog));

/** With no listener Playwright dismisses every dialog, those of the agent's other calls too. */
function answerDialog(dialog: Dialog): void {
  const page = dialog.page();
  // Playwright's types leave out that a page is an event emitter.
  const listeners = [page, page?.context()] as unknown as (NodeJS.EventEmitter | undefined)[];
  const isHandled = listeners.reduce((sum, each) => sum + (each?.listenerCount('dialog') ?? 0), 0) > 1;
  if (!isRunning || isHandled) return;
  void Promise.allSettled([dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()]);
}

async function help(helper: SnippetHelper, page: Page, input: object): Promise<string> {
  const id = ++lastHelpId;
  const targetId = await targetIdOf(page);
  const { text, isFailure } = await new Promise<Extract<ToSnippet, { kind: 'helped' }>>((resolve) => {
    helpings.set(id, resolve);
    tell({ kind: 'help', id, helper, targetId, input });
  });
  helpings.delete(id);
  if (isFailure) throw new Error(text);
  return text;
}

async function run({ body, targetId, actionTimeoutMs }: Extract<ToSnippet, { kind: 'run' }>): Promise<string> {
  const context = await connecting;
  const page = await pageOf(context, targetId);
  context.setDefaultTimeout(actionTimeoutMs);
  const helperFor =
    (helper: SnippetHelper) =>
    ({ page: chosen = page, ...input }: { page?: Page } = {}): Promise<string> =>
      help(helper, chosen, input);
  const scope = {
    page,
    context,
    state,
    pages: (): Page[] => context.pages(),
    newPage: (): Promise<Page> => context.newPage(),
    snapshot: helperFor('snapshot'),
    screenshot: helperFor('screenshot'),
    require: createRequire(join(process.cwd(), 'snippet.js')),
  };
  const snippet = compileFunction(`return (async () => {${body}\n})()`, Object.keys(scope), {
    filename: join(process.cwd(), 'snippet.js'),
    importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  });
  const result: unknown = await Reflect.apply(snippet, undefined, Object.values(scope));
  if (result === undefined || typeof result === 'string') return result ?? '';
  return inspect(result, { depth: 6, maxArrayLength: 1000, maxStringLength: null, breakLength: 120 });
}

function describe(error: unknown): string {
  return stripVTControlCharacters(error instanceof Error ? `${error.name}: ${error.message}` : inspect(error));
}

endWithParent();
// Node would print that its loader for `import()` is experimental.
process.removeAllListeners('warning');
const output = new Writable({
  write(chunk: Buffer, _encoding, next) {
    tell({ kind: 'log', text: chunk.toString() });
    next();
  },
});
globalThis.console = new Console(output);
// What a snippet left running must not cost its state.
process.on('uncaughtException', (error) => console.error(`Uncaught: ${describe(error)}`));
process.on('unhandledRejection', (error) => console.error(`Not awaited: ${describe(error)}`));

hear('helped', (answer) => helpings.get(answer.id)?.(answer));
hear('run', (request) => {
  isRunning = true;
  const finish = (text: string, isFailure: boolean): void => {
    isRunning = false;
    tell({ kind: 'done', text: text.slice(0, MAX_SNIPPET_OUTPUT), isFailure });
  };
  run(request).then(
    (text) => finish(text, false),
    (error: unknown) => finish(describe(error), true),
  );
});
