import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The files that take longest. Begun last, one of them would keep a single core at work after all the others. */
const LONG = /core\/apply\/(?:commands|locks)|fleet\/queue|rules\/issues|test\/package|doors\/action|html-browser/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONG.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // One more than there are cores, since many tests wait: for a lock to go stale, or for a time limit.
    maxWorkers: availableParallelism() + 1,
    // A worker loads `src` once for all its files. So a test leaves no global or module changed.
    isolate: false,
    restoreMocks: true,
    unstubGlobals: true,
    sequence: { sequencer: LongFirst },
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    // They are written for Bun, and import without file endings.
    server: { deps: { inline: [/@crewhaus/] } },
  },
});
