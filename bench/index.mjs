// Runs the benchmarks that are named as arguments, or all. It downloads nothing, and only `check` builds.
//
//   BENCH_REPOS      a folder of git checkouts
//   BENCH_PEER       dist/index.js of an installed ctxlint. A development copy loads a slow tokenizer
//   BENCH_TS_REPOS   a folder of git checkouts of TypeScript projects
//   BENCH_CRUISER    bin/dependency-cruise.mjs of a dependency-cruiser that is installed beside TypeScript 5
//   BENCH_RUNS       timed runs of each command (default 5)

import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { benchCheck } from './check.mjs';
import { benchEditor } from './editor.mjs';
import { benchFleet } from './fleet.mjs';
import { benchGraph } from './graph.mjs';
import { benchKept } from './kept.mjs';
import { benchLedger } from './ledger.mjs';
import { benchPage } from './page.mjs';
import { benchReflections } from './reflections.mjs';
import { benchRetention } from './retention.mjs';
import { benchScale } from './scale.mjs';
import { benchSkills } from './skills.mjs';
import { benchStore } from './store.mjs';

const { BENCH_REPOS, BENCH_PEER, BENCH_TS_REPOS, BENCH_CRUISER, BENCH_RUNS = '5' } = process.env;
const runs = Number(BENCH_RUNS);

const BENCHMARKS = {
  check() {
    if (BENCH_REPOS && BENCH_PEER) return benchCheck(resolve(BENCH_REPOS), resolve(BENCH_PEER), runs);
    console.log('Skipped: set BENCH_REPOS to a folder of git checkouts, and BENCH_PEER to the entry file of ctxlint.');
    return true;
  },
  graph() {
    if (BENCH_TS_REPOS && BENCH_CRUISER) return benchGraph(resolve(BENCH_TS_REPOS), resolve(BENCH_CRUISER), runs);
    console.log(
      'Skipped: set BENCH_TS_REPOS to a folder of git checkouts, and BENCH_CRUISER to the entry file of dependency-cruiser.',
    );
    return true;
  },
  kept() {
    if (BENCH_REPOS) return benchKept(resolve(BENCH_REPOS));
    console.log('Skipped: set BENCH_REPOS to a folder of git checkouts.');
    return true;
  },
  ledger() {
    if (BENCH_REPOS) return benchLedger(resolve(BENCH_REPOS), runs);
    console.log('Skipped: set BENCH_REPOS to a folder of git checkouts.');
    return true;
  },
  editor: () => benchEditor(BENCH_REPOS && resolve(BENCH_REPOS), runs),
  reflections: () => benchReflections(runs),
  store: () => benchStore(runs),
  skills: () => benchSkills(runs),
  retention: benchRetention,
  fleet: () => benchFleet(BENCH_REPOS && resolve(BENCH_REPOS), runs),
  page: benchPage,
  scale: benchScale,
};

try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
  if (!names.every((name) => Object.hasOwn(BENCHMARKS, name)))
    throw new Error(`Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
  if (!Number.isInteger(runs) || runs < 1) throw new Error('BENCH_RUNS must be a whole number from 1.');
  console.log(`Median of ${runs} runs · Node ${process.version} · ${availableParallelism()} × ${cpus()[0]?.model}`);
  const met = [];
  for (const name of names) {
    console.log(`\n## ${name}\n`);
    met.push(await BENCHMARKS[name]());
  }
  process.exitCode = met.every(Boolean) ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
