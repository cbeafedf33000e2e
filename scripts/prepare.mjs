// Builds for "npm pack" and for an install from git, either of which may start with no dependencies.
import { runNode } from './run.mjs';
import { ensureDependencies } from './setUp.mjs';

await ensureDependencies();
await runNode('esbuild.mjs');
