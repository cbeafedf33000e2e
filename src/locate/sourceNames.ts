import { unescape } from 'node:querystring';

const LIBRARY_PATTERNS = [
  /(^|\/)(node_modules|bower_components|\.yarn|\.vite)\//,
  /\/@(vite\/|react-refresh|id\/)/,
  /^webpack(-internal)?:\/\/.*(\/webpack\/(bootstrap|runtime|startup|before-startup|after-startup)|\(webpack\))/,
  /^(chrome-extension|extensions):/,
];
const SOURCE_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx|marko|coffee|html?|css|s[ac]ss|less|styl|p(ost)?css)$/i;
const SCHEME_AND_HOST = /^[a-z][\w+.-]+:\/\/[^/]*/i;

export function isLibraryName(name: string): boolean {
  const bare = name.replace(/\?.*/s, '').replaceAll('\\', '/');
  return LIBRARY_PATTERNS.some((pattern) => pattern.test(bare));
}

/** The kinds of file that a page is built from. No other kind is ever opened. */
export function isSourceFileName(name: string): boolean {
  return SOURCE_FILE.test(name) && !name.startsWith('.');
}

/**
 * The folders and file that an address, a path or a bundler's name for a module ends with. None is `..`, so joined to
 * a root they stay inside it.
 */
export function segmentsOf(name: string): string[] {
  // webpack puts its loaders before the file.
  const resource = name.slice(name.lastIndexOf('!') + 1);
  const bare = unescape(resource.replace(SCHEME_AND_HOST, '').replace(/[?#].*/s, ''));
  const segments = bare.split(/[\\/]/).filter((segment) => segment !== '' && segment !== '.');
  return segments.slice(Math.max(segments.lastIndexOf('..'), segments.indexOf('@fs')) + 1);
}

/** The names that a document's file may have: a server leaves out `index.html`, and an app's routes all share one. */
export function documentNames(url: string): string[] {
  const path = segmentsOf(url).join('/');
  return /\.html?$/i.test(path) ? [path] : [`${path}/index.html`, `${path}.html`];
}

/** A library's file from its package on, and any other as far as its name goes. */
export function shortName(name: string): string {
  const path = segmentsOf(name).join('/');
  return path.slice(Math.max(0, path.lastIndexOf('node_modules/')));
}

export function isBuildOutput(file: string): boolean {
  return /(^|\/)(dist|build|out|coverage|target)\//.test(file);
}
