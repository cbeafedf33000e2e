import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { startSite } from './site';

const FILES = {
  jquery: ['jquery/dist/jquery.min.js'],
  react: ['react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js'],
  quill: ['quill/dist/quill.js'],
  imask: ['imask/dist/imask.min.js'],
  codemirror: ['codemirror/lib/codemirror.js', 'codemirror/lib/codemirror.css'],
  sortable: ['sortablejs/Sortable.min.js'],
};

/** Serves a real library from the site, and returns the markup that loads it. */
export function library(site: Awaited<ReturnType<typeof startSite>>, name: keyof typeof FILES): string {
  const tags = FILES[name].map((file) => {
    const source = readFileSync(join(import.meta.dirname, '../../node_modules', file));
    if (file.endsWith('.css')) return `<style>${source.toString()}</style>`;
    return `<script src="${site.route(`/${file}`, (_request, response) => response.end(source))}"></script>`;
  });
  return tags.join('');
}
