import { runNode } from './run.mjs';

/** Installs npm packages in a folder of their own, and leaves the project's dependencies as they are. */
export async function installApart(folder, packages) {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error(`Run this through "npm run", so that it can install ${packages.join(', ')}.`);
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  await runNode(npm, 'install', '--prefix', folder, ...packages, ...quietly);
}
