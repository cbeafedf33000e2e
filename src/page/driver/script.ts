import { exchange } from './packing';

// The bundle that runs a WebDriver client's script, among the page's own globals.

type Script = (...args: unknown[]) => unknown;

export function run(script: Script, isAsync: boolean, json: string, ...nodes: Node[]): Promise<unknown[]> {
  return exchange(json, nodes, (args) => {
    if (!isAsync) return script.apply(window, args);
    return new Promise((resolve, reject) => {
      const result = script.apply(window, [...args, resolve]);
      if (result instanceof Promise) result.then(resolve, reject);
    });
  });
}
