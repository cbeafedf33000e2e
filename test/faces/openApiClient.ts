import { Ajv2020 } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import type { TestRuntime } from '../support/runtime';

/** A REST client that holds each request and reply to the runtime's own OpenAPI document. */
export async function openApiClient(tiller: TestRuntime) {
  const document = await (await fetch(`${tiller.origin}/openapi.json`)).json();
  const ajv = addFormats(new Ajv2020({ strict: false }));
  const problemsOf = (schema: object, value: unknown) => {
    ajv.validate({ ...schema, components: document.components }, value);
    return ajv.errors ?? [];
  };
  const used = new Set<string>();

  async function send(method: string, address: string, input?: unknown) {
    const { pathname, searchParams } = new URL(address, tiller.origin);
    const template = Object.keys(document.paths).find((path) =>
      new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
    );
    const operation = document.paths[template!][method.toLowerCase()];
    const headers = { authorization: `Bearer ${tiller.agentToken}`, accept: 'application/json' };
    const response = await fetch(tiller.origin + address, { method, headers, body: JSON.stringify(input) });
    const body = await response.json();

    const declared = response.ok ? operation.responses[response.status] : document.components.responses.Error;
    expect(declared, `${method} ${address} answered ${response.status}`).toBeDefined();
    expect(problemsOf(declared.content['application/json'].schema, body), address).toEqual([]);
    if (response.ok) {
      used.add(`${method} ${template}`);
      if (input) expect(problemsOf(operation.requestBody.content['application/json'].schema, input)).toEqual([]);
      const parameters = operation.parameters?.map(({ name }: { name: string }) => name) ?? [];
      expect(parameters).toEqual(expect.arrayContaining([...searchParams.keys()]));
    }
    return { status: response.status, body };
  }

  /** The operations under a path that no request has succeeded on. */
  const unused = (pattern: RegExp) =>
    Object.entries<object>(document.paths)
      .filter(([path]) => pattern.test(path))
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
      .filter((operation) => !used.has(operation));
  return { document, send, unused };
}
