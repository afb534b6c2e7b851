// Times a fleet with one worker, with two, and again when nothing has changed.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { decayedProject, makeRepository } from './made-up.mjs';
import { BIN, inScratchFolder, median, milliseconds, printRow } from './timing.mjs';

const MADE_UP = 60;
const [LEAST_FOR_TWO, LEAST_FOR_RERUN] = [1.6, 10];
const WIDTH = 28;

/** One worker keeps more than one core busy, since git runs beside it. Linux can hold it to one. */
const ON_ONE_CORE = ['taskset', '--cpu-list', '0'];

function timeFleet(folder, home, workers, prefix = []) {
  const env = { PATH: process.env.PATH, HOME: home, HARNESS_GC_STATE: join(home, 'state') };
  const [program, ...args] = [
    ...prefix,
    process.execPath,
    BIN,
    'fleet',
    'check',
    folder,
    '--workers',
    String(workers),
    '--json',
  ];
  const started = performance.now();
  const { stdout } = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 1 << 30 });
  const elapsed = performance.now() - started;
  const { error, result } = JSON.parse(stdout);
  // A repository that fails at once must not look fast.
  const failure = error?.message ?? result.repositories.find(({ commit }) => commit === undefined)?.reason;
  if (failure) throw new Error(`The fleet in ${folder} was not checked: ${failure}`);
  return { elapsed, size: result.repositories.length };
}

function compare(folder, runs) {
  const rounds = Array.from({ length: runs + 1 }, () => [
    inScratchFolder((home) => timeFleet(folder, home, 1)),
    ...inScratchFolder((home) => [timeFleet(folder, home, 2), timeFleet(folder, home, 2)]),
  ]);
  // The first round only fills the disk cache.
  const [one, two, again] = [0, 1, 2].map((at) => median(rounds.slice(1).map((round) => round[at].elapsed)));
  const { size } = rounds[0][0];
  printRow(WIDTH, `${size} repositories`, 'In all', 'Each', 'Ratio');
  printRow(WIDTH, 'One worker', milliseconds(one), milliseconds(one / size));
  printRow(WIDTH, 'Two workers', milliseconds(two), milliseconds(two / size), `${(one / two).toFixed(2)}×`);
  printRow(
    WIDTH,
    'Two workers, unchanged',
    milliseconds(again),
    milliseconds(again / size),
    `${(two / again).toFixed(1)}×`,
  );
  if (spawnSync(ON_ONE_CORE[0], [...ON_ONE_CORE.slice(1), 'true']).status === 0) {
    const timeHeld = () => inScratchFolder((home) => timeFleet(folder, home, 1, ON_ONE_CORE)).elapsed;
    const held = median(Array.from({ length: runs }, timeHeld));
    printRow(WIDTH, 'One worker on one core', milliseconds(held), milliseconds(held / size));
    console.log(`\nTwo workers are ${(held / two).toFixed(2)}× as fast as that.`);
  }
  const met = [one / two >= LEAST_FOR_TWO, two / again >= LEAST_FOR_RERUN];
  const [forTwo, forRerun] = met.map((isMet) => (isMet ? 'met' : 'missed'));
  console.log(
    `\nThe target of ${LEAST_FOR_TWO}× for two workers is ${forTwo}, and ${LEAST_FOR_RERUN}× for a rerun is ${forRerun}.`,
  );
  return met.every(Boolean);
}

export function benchFleet(repositories, runs) {
  if (repositories) return compare(repositories, runs);
  return inScratchFolder((folder) => {
    const commits = decayedProject({ sources: 1000, rules: 40, references: 40, stride: 50, commits: 2000 });
    for (let at = 0; at < MADE_UP; at++) makeRepository(join(folder, `project-${at}`), commits);
    return compare(folder, runs);
  });
}
