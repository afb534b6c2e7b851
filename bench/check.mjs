// Times an installed copy by the clock on real repositories: `check` beside ctxlint, and the hooks beside a bare Node.

import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HOOK_ROWS, timeHooks } from './hooks.mjs';
import { installedCopy } from './installed.mjs';
import { checkoutsIn, inScratchFolder, median, milliseconds, printRow, timedRun } from './timing.mjs';
import { WorkingCopy } from './working-copy.mjs';

/** How many times as fast as the peer: `target` for the median, and `floor` for every repository. */
const CHECK_ROWS = [
  { name: 'cold', target: 2.5, floor: 1 },
  { name: 'unchanged', target: 10 },
  { name: 'edit', target: 5 },
  { name: 'commit', target: 5 },
  { name: 'new file', target: 5 },
  { name: 'instruction', target: 5 },
  { name: '--staged', target: 5 },
  { name: '--since', target: 5 },
];

const TABLES = [
  { title: 'Times as fast as ctxlint', beside: 'ctxlint', rows: CHECK_ROWS, isMoreBetter: true },
  { title: 'Times as long as `node -e 0`; "+" is after an edit', beside: 'node', rows: HOOK_ROWS, isMoreBetter: false },
];

export function benchCheck(folder, peer, runs) {
  const names = checkoutsIn(folder);
  const failures = [];
  const results = inScratchFolder((installation) => {
    const bin = installedCopy(installation);
    return names.flatMap((name, at) => {
      console.error(`${at + 1} of ${names.length}: ${name}`);
      try {
        return [{ name, times: timeRepository({ original: join(folder, name), name, bin, peer, runs }) }];
      } catch (error) {
        failures.push(error.message);
        return [];
      }
    });
  });
  const isMet = results.length > 0 && TABLES.map((table) => printTable(table, results)).every(Boolean);
  if (failures.length > 0) throw new Error(failures.join('\n'));
  return isMet;
}

/** The median milliseconds of each row. */
function timeRepository({ original, name, bin, peer, runs }) {
  return inScratchFolder((scratch) => {
    const copy = new WorkingCopy(original, join(scratch, name), name);
    const samples = new Map();
    let home;
    const bench = {
      bin,
      copy,
      runs,
      newHome: () => {
        home = fs.mkdtempSync(join(scratch, 'home-'));
      },
      home: () => home,
      /** Without a row, the run only warms the state folder. */
      time(row, tool) {
        const run = timedRun(tool, copy.root, home);
        if (row) samples.set(row, [...(samples.get(row) ?? []), run.elapsed]);
        return run;
      },
    };
    timeChecks(bench, peer);
    timeGates(bench);
    timeHooks(bench);
    return new Map([...samples].map(([row, times]) => [row, median(times)]));
  });
}

function check({ bin, time }, row, ...flags) {
  const hasAnswered = (run) => run.status < 2 && run.stdout.startsWith('{');
  return JSON.parse(time(row, { name: 'check', args: [bin, 'check', '--json', ...flags], hasAnswered }).stdout)
    .findings;
}

/** Each round starts with an empty state folder, and so tests the last answer of the round before. */
function timeChecks(bench, peer) {
  const { copy, runs, time, newHome } = bench;
  let warm;
  for (let round = 0; round < runs; round++) {
    newHome();
    time('ctxlint', { name: 'ctxlint', args: [peer, '.', '--format', 'json'], hasAnswered: (run) => run.status === 0 });
    const cold = check(bench, 'cold');
    if (warm && !isDeepStrictEqual(warm, cold))
      throw new Error(`A warm check differs from a cold one in ${copy.root}.`);
    check(bench, 'unchanged');
    copy.commitEdit();
    check(bench, 'commit');
    copy.commitNewFile();
    check(bench, 'new file');
    copy.editSource();
    check(bench, 'edit');
    copy.editInstructions();
    warm = check(bench, 'instruction');
  }
}

/** Each run judges a new change, after the change before it was judged and committed. */
function timeGates(bench) {
  const { copy, runs } = bench;
  // Edits that were left in the working tree would be part of every change that `--since` judges.
  copy.commitAll();
  for (let round = 0; round <= runs; round++) {
    copy.stageEdit();
    check(bench, round > 0 && '--staged', '--staged');
    copy.commitStaged();
  }
  for (let round = 0; round <= runs; round++) {
    copy.commitEdit();
    check(bench, round > 0 && '--since', '--since', 'HEAD~1');
  }
}

function printTable({ title, beside, rows, isMoreBetter }, results) {
  const width = Math.max('Median time'.length, ...results.map(({ name }) => name.length));
  const print = (name, first, cells) => printRow(width, name, first, ...cells);
  const shown = (ratios) => ratios.map((ratio) => ratio.toFixed(2));
  const ratiosOf = ({ times }) =>
    rows.map(({ name }) => (times.get(beside) / times.get(name)) ** (isMoreBetter ? 1 : -1));
  const medianTime = (row) => milliseconds(median(results.map(({ times }) => times.get(row))));
  const columns = rows.map((_, at) => results.map((result) => ratiosOf(result)[at]));
  const medians = columns.map(median);
  const worst = columns.map((column) => (isMoreBetter ? Math.min : Math.max)(...column));
  const met = rows.map(({ target, floor = 0 }, at) =>
    isMoreBetter ? medians[at] >= target && worst[at] >= floor : medians[at] <= target,
  );
  const footer = {
    Median: shown(medians),
    Worst: shown(worst),
    Target: rows.map(({ target, floor }) => `${target}${floor ? `, all ${floor}` : ''}`),
    Result: met.map((isMet) => (isMet ? 'met' : 'missed')),
  };

  console.log(`${title}\n`);
  print(
    '',
    beside,
    rows.map(({ name }) => name),
  );
  for (const result of results) print(result.name, milliseconds(result.times.get(beside)), shown(ratiosOf(result)));
  print(
    'Median time',
    medianTime(beside),
    rows.map(({ name }) => medianTime(name)),
  );
  for (const [name, cells] of Object.entries(footer)) print(name, '', cells);
  console.log();
  return met.every(Boolean);
}
