import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/editor/desktop.check.ts'], testTimeout: 600_000 } });
