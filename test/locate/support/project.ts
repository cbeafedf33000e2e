import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { localServer } from '../../faces/localServer';

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export async function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

export async function editFile(file: string, edit: (text: string) => string) {
  await writeFile(file, edit(await readFile(file, 'utf8')));
}

/** Serves a folder as it is on disk. `/api` answers 422, and what `hidden` matches is not found. */
export async function serveFolder(folder: string, hidden?: RegExp) {
  const hits: string[] = [];
  const { origin, close } = await localServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://site');
    hits.push(pathname);
    if (pathname === '/api') return void response.writeHead(422).end('{"error":"no stock"}');
    const file = join(folder, pathname.replace(/\/$/, '/index.html'));
    const content = hidden?.test(pathname) ? undefined : await readFile(file).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { 'content-type': TYPES[extname(file)] ?? 'text/plain' }).end(content);
  });
  return { url: `${origin}/`, hits, close };
}

/** The lines of a reply that name a place, without their columns. */
export function placesIn(reply: string): string[] {
  const lines = reply.split('\n').filter((line) => /^ {2}(at|from) /.test(line));
  return lines.map((line) => line.trim().replace(/(:\d+):\d+/, '$1'));
}
