// The entry of dist/runtimeBundle.js: all that activation does not wait for. Reach it only through `import()`.
// It has its own copy of every class, so `instanceof TillerError` is false for what crosses over.
export { toNavigableUrl } from '../policy/urls';
export { holdRuntime } from '../runtime/lazyRuntime';
export { connectPanel } from './connectPanel';
export { readOptions } from './readOptions';
export { writeLauncher } from './writeLauncher';
