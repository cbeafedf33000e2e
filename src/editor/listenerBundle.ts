// The entry of dist/listenerBundle.js: what every window needs just after activation, to read its options, hold a port
// and be found by its terminals. Reach it only through `import()`, and keep the runtime out of it.
export { KillSwitch } from '../store/killSwitch';
export { listProfiles } from '../store/profiles';
export { holdPort } from './holdPort';
export { readOptions } from './readOptions';
export { installLauncher } from './installLauncher';
