import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/**
 * Runs a CommonJS bundle with V8's compiled code from an earlier run, as `module.enableCompileCache` does from Node 22.
 * The cache lies beside the bundle, so only who could change the bundle can change it. It is never needed.
 */
export function runWithCodeCache(bundle: string, { saves }: { saves: boolean }): void {
  const source = readFileSync(bundle);
  // V8 itself would take the code of any source that is as long.
  const key = createHash('sha256').update(`${process.versions.v8} ${process.arch}`).update(source).digest('hex');
  const cacheFile = join(dirname(bundle), 'cache', key);
  const cachedData = ifPossible(() => readFileSync(cacheFile));
  const script = new Script(`(function (require, __dirname, __filename) {${source.toString()}\n})`, {
    filename: bundle,
    cachedData,
  });
  if (saves && (!cachedData || script.cachedDataRejected)) {
    process.once('exit', () => ifPossible(() => save(cacheFile, script)));
  }
  const main = script.runInThisContext() as (require: NodeJS.Require, folder: string, file: string) => void;
  main(createRequire(bundle), dirname(bundle), bundle);
}

function save(cacheFile: string, script: Script): void {
  mkdirSync(dirname(cacheFile), { recursive: true });
  const partial = `${cacheFile}.${process.pid}`;
  writeFileSync(partial, script.createCachedData(), { flush: true });
  renameSync(partial, cacheFile);
}

/** An installation is often read-only. */
function ifPossible<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
