import { createRequire } from 'node:module';
import { connect, Socket } from 'node:net';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** How often any extension writes the text to a pipe or a socket in the time given. Tiller's CDP goes through a pipe. */
async function countWrites(text, durationMs) {
  const { write } = Socket.prototype;
  let count = 0;
  Socket.prototype.write = function (data, ...rest) {
    if (String(data).includes(text)) count++;
    return write.call(this, data, ...rest);
  };
  await sleep(durationMs);
  Socket.prototype.write = write;
  return count;
}

const operations = {
  countWrites,
  command: (id, ...args) => vscode.commands.executeCommand(id, ...args),
  clipboard: () => vscode.env.clipboard.readText(),
  activeText: () => vscode.window.activeTextEditor?.document.getText(),
  cursor() {
    const { document, selection } = vscode.window.activeTextEditor ?? {};
    const { line, character } = selection?.active ?? {};
    return document && `${vscode.workspace.asRelativePath(document.uri, false)}:${line + 1}:${character + 1}`;
  },
  problems: () =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([uri, diagnostics]) =>
        diagnostics
          .filter(({ source }) => source === 'Tiller')
          .map(
            ({ range, message }) => `${vscode.workspace.asRelativePath(uri, false)}:${range.start.line + 1} ${message}`,
          ),
      ),
  loadedFiles: () => Object.keys(createRequire(import.meta.url).cache).map((file) => basename(file)),
  toolNames: () => vscode.lm.tools.map(({ name }) => name),
  async invokeTool(name, input) {
    const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
    return content.map((part) => part.value).join('\n');
  },
  setting: (key, value) =>
    vscode.workspace.getConfiguration().update(key, value ?? undefined, vscode.ConfigurationTarget.Global),
  addFolder: (path) =>
    vscode.workspace.updateWorkspaceFolders(vscode.workspace.workspaceFolders.length, 0, {
      uri: vscode.Uri.file(path),
    }),
  removeLastFolder: () => vscode.workspace.updateWorkspaceFolders(vscode.workspace.workspaceFolders.length - 1, 1),
  async showFile(path) {
    await vscode.window.showTextDocument(vscode.Uri.file(path));
  },
  addBreakpoint(path, line) {
    const place = new vscode.Location(vscode.Uri.file(path), new vscode.Position(line - 1, 0));
    vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(place)]);
  },
  /** The file and line at which the debugger has stopped. */
  async stoppedAt() {
    const { session, threadId } = vscode.debug.activeStackItem ?? {};
    const [frame] = (await session?.customRequest('stackTrace', { threadId }))?.stackFrames ?? [];
    return frame ? `${vscode.Uri.parse(frame.source.path).path}:${frame.line}` : null;
  },
  runInTerminal(line) {
    const terminal = vscode.window.createTerminal({ shellPath: '/bin/sh' });
    terminal.sendText(line);
  },
};

/** Answers the test's requests, one line of JSON each. */
export function activate() {
  const socket = connect(Number(process.env.TEST_DRIVER_PORT), '127.0.0.1');
  const answer = (message) => socket.write(`${JSON.stringify(message)}\n`);
  createInterface(socket).on('line', async (line) => {
    const { id, operation, args } = JSON.parse(line);
    try {
      answer({ id, result: await operations[operation](...args) });
    } catch (error) {
      answer({ id, error: String(error) });
    }
  });
  return { finished: new Promise((resolve) => socket.on('close', resolve)) };
}
