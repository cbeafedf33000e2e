/** Comments, strings and addresses, which may hold any character, and the marks that give a sheet its shape. */
const TOKENS =
  /\/\*[^]*?(?:\*\/|$)|(?<=^|\s)\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^)]*\)|[#@]\{[^}]*\}|[{};]/g;
/** What Vue and Svelte add to a scoped selector. */
const SCOPES = /\[data-v-[\w-]+\]|:where\(\.(svelte|s)-[\w-]+\)|\.svelte-\w+/g;
/** A class of a CSS module, as Vite names it. */
const MODULE_CLASS = /\._([\w-]+?)_[a-z\d]{5}_\d+/g;
const MAX_SELECTORS = 64;
const MAX_DEPTH = 32;

export interface Declaration {
  offset: number;
  end: number;
  property: string;
  value: string;
}

/** All in a spelling that minifying and scoping do not change. */
export interface Rule {
  offset: number;
  end: number;
  /** With the selectors that it is nested in. */
  selectors: string[];
  /** The at-rules around it. */
  conditions: string;
  declarations: Declaration[];
}

/** The rules of CSS, SCSS or Less, outer ones first. It reads any text, and checks nothing. */
export function rulesOf(text: string): Rule[] {
  const rules: Rule[] = [];
  const open: Rule[] = [];
  let start = 0;
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (token.length > 1) {
      if (token.startsWith('/') && text.slice(start, index).trim() === '') start = index + token.length;
      continue;
    }
    const statement = text.slice(start, index).trimStart();
    const offset = index - statement.length;
    const parent = open.at(-1);
    start = index + 1;
    if (token === '{') {
      if (open.length >= MAX_DEPTH) break;
      const rule = { offset, end: text.length, declarations: [], ...headOf(statement, parent) };
      open.push(rule);
      rules.push(rule);
      continue;
    }
    const colon = statement.indexOf(':');
    if (parent && colon > 0) {
      const [property, value] = [statement.slice(0, colon).trim(), squeeze(statement.slice(colon + 1))];
      parent.declarations.push({ offset, end: index, property, value });
    }
    if (token === '}' && parent) {
      parent.end = index;
      open.pop();
    }
  }
  return rules.filter(({ selectors }) => selectors.length > 0);
}

/** A component's or a document's text with all but its styles blanked, so that offsets hold. */
export function stylesIn(markup: string): string {
  const parts = markup.split(/(?<=<style\b[^<>]{0,200}>)|(?=<\/style>)/i);
  const isStyle = (index: number): boolean => /<style\b[^<>]*>$/i.test(parts[index - 1]?.slice(-210) ?? '');
  return parts.map((part, index) => (isStyle(index) ? part : ' '.repeat(part.length))).join('');
}

function headOf(prelude: string, parent: Rule | undefined): Pick<Rule, 'selectors' | 'conditions'> {
  const { selectors: outer = [], conditions = '' } = parent ?? {};
  if (prelude.startsWith('@')) {
    // A minifier writes `max-width: 600px` as `width<=600px`.
    const condition = squeeze(prelude)
      .replace(/max-(\w+):/g, '$1<=')
      .replace(/min-(\w+):/g, '$1>=');
    return { selectors: outer, conditions: conditions + condition };
  }
  const nest = (own: string): string[] =>
    outer.length === 0
      ? [own]
      : outer.map((around) => (own.includes('&') ? own.replaceAll('&', around) : `${around} ${own}`));
  const selectors = prelude.split(',').slice(0, MAX_SELECTORS).flatMap(nest).slice(0, MAX_SELECTORS);
  return { selectors: selectors.map(plainSelector), conditions };
}

function plainSelector(selector: string): string {
  const unscoped = selector.slice(0, 1000).replace(SCOPES, '').replace(MODULE_CLASS, '.$1');
  const spaced = unscoped.replace(/["']/g, '').replaceAll('::', ':').replace(/\s+/g, ' ');
  return spaced.replace(/ ?([>+~]) ?/g, '$1').trim();
}

function squeeze(text: string): string {
  return text.toLowerCase().replace(/[\s"']|\b0(?=\.)/g, '');
}
