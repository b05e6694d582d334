import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/e2e/**'],
    maxWorkers: '100%',
    testTimeout: 240_000,
    hookTimeout: 120_000,
  },
});
