// The entry of dist/runtimeBundle.js, which loads when an agent or the person first needs it. Reach it only through
// `import()`. Each bundle has its own copy of every module but the errors, so none can share state through a module.
export { refreshTitle } from '../browser/live/refreshTitle';
export { runtimeOn } from '../runtime/runtime';
export { ACTIONS } from './actions/actions';
export { connectPanel } from './connectPanel';
export { addToChat } from './addToChat';
export { editorVault } from './editorVault';
