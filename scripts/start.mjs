// Sets the project up, then runs "tiller serve" with this script's arguments.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { PROJECT_DIR } from './run.mjs';
import { setUp } from './setUp.mjs';

/** Those of the arguments that can say where the browser is. */
function browserFlags(args) {
  const options = { config: { type: 'string' }, 'executable-path': { type: 'string' } };
  const { values } = parseArgs({ args, options, strict: false });
  return Object.keys(options).flatMap((name) => (typeof values[name] === 'string' ? `--${name}=${values[name]}` : []));
}

const args = process.argv.slice(2);
await setUp(browserFlags(args));
console.log(`\nTo install the extension:\n  code --install-extension "${join(PROJECT_DIR, 'tiller.vsix')}"\n`);

// The server runs in this process, so that signals reach it directly.
const cli = join(PROJECT_DIR, 'dist/cli.js');
process.argv = [process.execPath, cli, 'serve', ...args];
await import(pathToFileURL(cli).href);
