import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pageText, useAgent } from '../support/agent';

export const PHONE = '<meta name="viewport" content="width=device-width, initial-scale=1">';

/** An agent that writes pages into its workspace, serves them as they are, and inspects them. */
export function useInspector() {
  const agent = useAgent();
  const reply = (input: Record<string, unknown>) => agent.call('browser_inspect', input);
  const write = async (folder: string, files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) {
      const file = join(agent.runtime.root, folder, name);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    }
    return join(agent.runtime.root, folder);
  };
  /** Opens the first file. */
  const openFiles = async (files: Record<string, string>) => {
    await write('', files);
    const [url] = Object.entries(files).map(([name, text]) => {
      const type = { html: 'text/html', css: 'text/css' }[name.replace(/.*\./, '')] ?? 'text/javascript';
      return agent.site.route(`/${name}`, (_request, response) =>
        response.writeHead(200, { 'content-type': type }).end(text),
      );
    });
    return agent.call('browser_navigate', { url });
  };
  /** What the reply holds of the page, without columns. */
  const lines = async (input: Record<string, unknown>) =>
    pageText(await reply(input))
      .replace(/(\.\w+:\d+):\d+/g, '$1')
      .split('\n');
  return { agent, reply, lines, write, openFiles };
}
