// The part of the x11 package that Tiller uses. The package has no types of its own.
declare module 'x11' {
  import type { EventEmitter } from 'node:events';

  /** Returning true marks an error as handled. */
  export type Callback<Result> = (error: Error | null | undefined, result: Result) => boolean;

  export interface Client extends EventEmitter {
    InternAtom(onlyIfExists: boolean, name: string, done: Callback<number>): void;
    ChangeWindowAttributes(window: number, attributes: { eventMask: number }): void;
    GetProperty(
      deletes: 0,
      window: number,
      property: number,
      type: number,
      offset: number,
      words: number,
      done: Callback<{ data: Buffer }>,
    ): void;
    QueryPointer(window: number, done: Callback<{ keyMask: number }>): void;
    SendClientMessage(destination: number, window: number, type: number, format: 32, data: number[]): void;
    terminate(): void;
  }

  export interface Display {
    client: Client;
    screen: [{ root: number }, ...{ root: number }[]];
  }

  export const eventMask: { PropertyChange: number };
  export function createClient(options: { shm: false }, done: Callback<Display>): Client;
}
