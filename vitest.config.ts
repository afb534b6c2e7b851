import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    // They are written for Bun, and import without file endings.
    server: { deps: { inline: [/@crewhaus/] } },
  },
});
