interface Entry {
  protocol: string | undefined;
  hostname: string;
  port: string | undefined;
  path: string;
}

/** Takes `example.com`, `*.example.com`, `localhost:3000` and `https://example.com/docs/*`. */
export function parseEntry(line: string): Entry | undefined {
  const [, scheme, rest = ''] = /^(?:(https?):\/\/)?(?:\*?\.)?([^\s*@]+?)\*?$/i.exec(line.trim()) ?? [];
  if (rest.includes('://') || !URL.canParse(`http://${rest}`)) return undefined;
  const { hostname, pathname } = new URL(`http://${rest}`);
  const port = /^[^/]*:(\d+)(?:\/|$)/.exec(rest)?.[1];
  return { protocol: scheme && `${scheme.toLowerCase()}:`, hostname, port, path: pathname.replace(/\/$/, '') };
}

/** Subdomains count, and so do the paths below an entry's. */
export function isListed(lines: readonly string[], address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return false;
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return lines
    .flatMap((line) => parseEntry(line) ?? [])
    .some(
      (entry) =>
        (entry.protocol ?? url.protocol) === url.protocol &&
        `.${url.hostname}`.endsWith(`.${entry.hostname}`) &&
        (entry.port ?? port) === port &&
        `${url.pathname}/`.startsWith(`${entry.path}/`),
    );
}
