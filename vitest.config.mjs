import { defineConfig } from 'vitest/config';

/** These mock a module, add commands to the registry, or look at what has been loaded. */
const NEED_OWN_MODULES = [
  'test/config/loadOptions.test.ts',
  'test/faces/http.test.ts',
  'test/faces/join.test.ts',
  'test/faces/mcp.test.ts',
  'test/oauth/setUp.test.ts',
];

/** With these, CI takes over 20 minutes on two slow cores. `npm run test:all` runs them too. */
const LONG = [
  'test/editor/crawlSite.test.ts',
  'test/editor/liveView.test.ts',
  'test/editor/sideBar.test.ts',
  'test/package/install.test.ts',
  'test/recording/editor.test.ts',
  'test/recording/generatedAwkward.test.ts',
  'test/views/editor.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    chaiConfig: { truncateThreshold: 1000 },
    // Most files start a browser, and a browser is many processes. On two cores, three files at a time are no faster.
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000 } },
    setupFiles: ['test/support/leaveNoStubs.ts'],
    projects: [
      // Loading the runtime anew for each file would take minutes in all.
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: [...NEED_OWN_MODULES, ...(mode === 'all' ? [] : LONG)],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'apart', include: NEED_OWN_MODULES } },
    ],
  },
}));
