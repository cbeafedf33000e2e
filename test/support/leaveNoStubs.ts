import { afterAll, vi } from 'vitest';

// Test files share their process.
afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
