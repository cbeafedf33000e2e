import type { PageReply } from '../../protocol/pageApi';
import { lent } from './lent';

/** The export through which the runtime calls a joined bundle. */
export function dispatcherOf<Method extends string>(
  api: Record<Method, (...args: never) => unknown>,
): (method: Method, args: unknown[]) => Promise<string> {
  return async (method, args) => {
    let reply: PageReply;
    lent.forgetClobbering();
    try {
      reply = { value: await Reflect.apply(api[method], undefined, args) };
    } catch (error) {
      if (!(error instanceof lent.Refusal)) throw error;
      reply = { refusal: { code: error.code, message: error.message } };
    }
    return JSON.stringify(reply);
  };
}
