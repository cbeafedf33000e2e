// Python's manual, from Debian's python3-doc, as a site on loopback.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { ensurePythonDocs, PYTHON_DOCS } from '../debianPackages.mjs';
import { withListener } from '../withListener.mjs';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

/** Serves the files as a static host does, so that both browsers may keep styles and scripts. */
export function withManual(use) {
  ensurePythonDocs();
  const listener = async (request, response) => {
    const { pathname } = new URL(request.url, 'http://manual');
    const body = await readFile(join(PYTHON_DOCS, pathname)).catch(() => undefined);
    const headers = { 'content-type': TYPES[extname(pathname)] ?? 'text/plain', 'cache-control': 'max-age=600' };
    response.writeHead(body ? 200 : 404, headers).end(body);
  };
  return withListener(listener, use);
}
