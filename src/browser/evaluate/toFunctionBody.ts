import type { Options, Statement, ModuleDeclaration } from 'acorn';

const SYNTAX: Options = { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
const FUNCTIONS = new Set(['ArrowFunctionExpression', 'FunctionExpression']);

/**
 * The body of an async function that returns what the code means: an expression's value, the result of calling a
 * function with `parameters`, or the value of the last of several statements.
 */
export async function toFunctionBody(code: string, parameters: string): Promise<string> {
  const { parse } = await import('acorn');
  const statementsOf = (source: string): (Statement | ModuleDeclaration)[] | undefined => {
    try {
      return parse(source, SYNTAX).body.filter(({ type }) => type !== 'EmptyStatement');
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return undefined;
    }
  };

  // As an expression first, so that braces are an object and `function () {}` needs no name.
  const enclosed = `(${code.trimEnd().replace(/;$/, '')}\n)`;
  const source = statementsOf(enclosed) ? enclosed : code;
  const statements = statementsOf(source) ?? [];
  const last = statements.at(-1);
  // Code that does not parse goes as it is, and the browser names the fault.
  if (last?.type !== 'ExpressionStatement') return code;
  const { start, end, type } = last.expression;
  const call = FUNCTIONS.has(type) ? `.call(this, ${parameters})` : '';
  return `${source.slice(0, last.start)};return (${source.slice(start, end)})${call};`;
}
