import * as vscode from 'vscode';

/** The extension host marks the start and the end of each step, for each extension. */
function durationOf(step) {
  const marks = globalThis.MonacoPerformanceMarks.getMarks();
  const timeOf = (edge) => marks.find(({ name }) => name === `code/extHost/${edge}${step}/tiller.tiller`).startTime;
  return timeOf('did') - timeOf('will');
}

export function activate() {
  vscode.commands.registerCommand('marks.show', () => {
    const ms = durationOf('LoadExtensionCode') + durationOf('ActivateExtension');
    vscode.window.setStatusBarMessage(`Tiller took ${Math.round(ms)} ms`);
  });
}
