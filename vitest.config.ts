import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // One more than there are cores, since many tests wait: for a lock to go stale, or for a time limit.
    maxWorkers: availableParallelism() + 1,
    // A worker loads `src` once for all its files. So a test leaves no global or module changed.
    isolate: false,
    restoreMocks: true,
    unstubGlobals: true,
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    // They are written for Bun, and import without file endings.
    server: { deps: { inline: [/@crewhaus/] } },
  },
});
