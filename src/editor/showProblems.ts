import * as vscode from 'vscode';
import type { Problem } from '../locate/problems';
import { DOUBTS, type SourcePlace } from '../protocol/sourcePlace';
import type { WindowRuntime } from './windowRuntime';

const KINDS: Record<Problem['kind'], string> = {
  exception: 'exception',
  consoleError: 'console error',
  failedRequest: 'failed request',
};

/** Keeps the Problems view up to date with what goes wrong in the open tabs. */
export function showProblems(runtime: WindowRuntime): vscode.DiagnosticCollection {
  const collection = vscode.languages.createDiagnosticCollection('tiller');
  runtime.onStart.on(({ problems }) => {
    problems.onChange.on(() => {
      collection.clear();
      // Two tabs may show the same fault.
      const keyOf = ({ message, places: [place] }: Problem): string => `${place?.path}:${place?.line} ${message}`;
      const distinct = new Map(problems.all.map((problem) => [keyOf(problem), problem]));
      collection.set([...distinct.values()].flatMap(entryOf));
    });
    problems.start();
  });
  return collection;
}

function entryOf({ kind, message, places: [place, ...callers] }: Problem): [vscode.Uri, vscode.Diagnostic[]][] {
  if (!place) return [];
  const text = place.doubt ? `${message} (${DOUBTS[place.doubt]})` : message;
  const diagnostic = new vscode.Diagnostic(rangeOf(place), text, vscode.DiagnosticSeverity.Error);
  diagnostic.source = 'Tiller';
  diagnostic.code = KINDS[kind];
  diagnostic.relatedInformation = callers.map((caller) => {
    const location = new vscode.Location(vscode.Uri.file(caller.path), rangeOf(caller));
    return new vscode.DiagnosticRelatedInformation(location, `Called from ${caller.name ?? 'here'}`);
  });
  return [[vscode.Uri.file(place.path), [diagnostic]]];
}

/** The editor underlines the word at an empty range. */
function rangeOf({ line, column }: SourcePlace): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, column - 1);
}
