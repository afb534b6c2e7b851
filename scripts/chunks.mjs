// By itself the bundler makes a chunk for each set of entries that share code, and a check would load over a hundred.
// Each costs Node a look at the disk and a compilation, so those that a check loads at the same step are joined.

import { relative } from 'node:path';
import { CHECKOUT, chunksOf } from './bundling.mjs';

/** Those of an answer from the cache. They are small and nearly all else needs them, so each is a single chunk. */
const FIRST_STEPS = {
  kept: 'src/doors/launch.ts',
  git: 'src/engine/kept/ask-again.ts',
  hook: 'src/doors/hook/main.ts',
  turn: 'src/doors/hook/turn/turn.ts',
  renew: 'src/engine/kept/renew.ts',
  session: 'src/doors/hook/session/quick.ts',
};

/** Each is loaded in one go, with all that it imports. */
const STEPS = {
  ...FIRST_STEPS,
  cli: 'src/doors/cli/main.ts',
  stop: 'src/doors/hook/turn/stop.ts',
  check: 'src/doors/cli/commands/check.ts',
  // Commands that read no document need only these parts of the engine.
  files: 'src/engine/files.ts',
  log: 'src/doors/cli/commands/log.ts',
  archive: 'src/doors/cli/commands/reflections/archive.ts',
  engine: 'src/engine/check.ts',
  checks: 'src/doors/checks.ts',
  report: 'src/report/wording.ts',
};

/** Small, and wanted by steps that need nothing else of each other. They go with the very first. */
const COMMON = /^src\/core\/(?:collections|paths)\.ts$/;

/** These do their work as they load, so nothing may load them for the sake of a neighbour. */
const RUNS_AT_LOAD = /^src\/doors\/(?:launch|\w+\/main)\.ts$/;

/** The checks are most of the code. They stay apart by folder, since the command of one feature needs no other. */
const UPPER_FOLDER = /^src\/(?:features\/|(?=claims|engine|doors))(\w+)/;

const pathOf = (id) => relative(CHECKOUT, id).replaceAll('\\', '/');

/**
 * Modules that exactly the same steps need share a chunk.
 * @param {import('rolldown').InputOption} input
 * @returns {Promise<import('rolldown').CodeSplittingOptions>}
 */
export async function fewerChunks(input) {
  const chunks = await chunksOf(input);
  const stepsOf = new Map();
  for (const [step, path] of Object.entries(STEPS)) {
    const loaded = new Set(chunks.filter(({ moduleIds }) => moduleIds.some((id) => pathOf(id) === path)));
    if (loaded.size === 0) throw new Error(`${path} is not in the build. Mend STEPS in scripts/chunks.mjs.`);
    for (const { imports, moduleIds } of loaded) {
      for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
      for (const id of moduleIds) stepsOf.set(id, [...(stepsOf.get(id) ?? []), step]);
    }
  }
  const name = (id) => {
    const [path, steps] = [pathOf(id), stepsOf.get(id)?.join('-')];
    if (RUNS_AT_LOAD.test(path)) return undefined;
    const first = COMMON.test(path) ? 'kept' : stepsOf.get(id)?.[0];
    if (first in FIRST_STEPS) return first;
    return steps === 'checks' ? `checks-${UPPER_FOLDER.exec(path)?.[1] ?? 'kernel'}` : steps;
  };
  return { includeDependenciesRecursively: false, groups: [{ name, debugName: 'steps' }] };
}
