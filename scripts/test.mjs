// Sets the project up, then runs vitest with this script's arguments.
import { ensureTestParts } from './debianPackages.mjs';
import { runNode } from './run.mjs';
import { setUp } from './setUp.mjs';

await setUp();

// Imported late, because it needs the dependencies.
const { ensureCodeServer } = await import('./findEditor.mjs');
// The other tests can run without these. Those that need one fail if they find none.
for (const ensure of [ensureCodeServer, ensureTestParts]) {
  try {
    await ensure();
  } catch (error) {
    console.warn(`Warning: ${error.message}`);
  }
}

await runNode('node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
