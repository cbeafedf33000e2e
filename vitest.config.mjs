import { defineConfig } from 'vitest/config';

const MOCKS_A_MODULE = ['test/config/loadOptions.test.ts'];

export default defineConfig({
  test: {
    chaiConfig: { truncateThreshold: 1000 },
    // A browser is many processes, but with two files at a time two cores would idle a quarter of the time.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000 } },
    setupFiles: ['test/support/leaveNoStubs.ts'],
    projects: [
      // Loading the runtime anew for each file would take minutes in all.
      {
        extends: true,
        test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: MOCKS_A_MODULE, isolate: false },
      },
      { extends: true, test: { name: 'apart', include: MOCKS_A_MODULE } },
    ],
  },
});
