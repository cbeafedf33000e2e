// Between the runtime and the process that runs one caller's Playwright snippets.

export type SnippetHelper = 'snapshot' | 'screenshot';

export type ToSnippet =
  | { kind: 'cdp'; text: string }
  | { kind: 'run'; body: string; targetId: string; actionTimeoutMs: number }
  | { kind: 'helped'; id: number; text: string; isFailure: boolean };

export type FromSnippet =
  | { kind: 'cdp'; text: string }
  | { kind: 'log'; text: string }
  | { kind: 'help'; id: number; helper: SnippetHelper; targetId: string; input: object }
  | { kind: 'done'; text: string; isFailure: boolean };

export const MAX_SNIPPET_OUTPUT = 10_000_000;
