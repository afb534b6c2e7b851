// Times housekeeping on a large board beside a Node that only parses it, and weighs the compaction of a huge archive.

import { join } from 'node:path';
import { BIN, fillFile, inScratchFolder, milliseconds, peakMemory, printRow, race } from './timing.mjs';

const ENTRIES = 100_000;
const ARCHIVE_BYTES = 3 * 1024 ** 3;
const [MOST_RATIO, MOST_MEGABYTES] = [5, 200];
const WIDTH = 44;
const BOARD = '.twining/blackboard.jsonl';
const PARSE = `console.log(require('fs').readFileSync('${BOARD}', 'utf8').split('\\n').filter(Boolean).map((line) => JSON.parse(line)).length)`;

function line(at, fields) {
  const timestamp = new Date(Date.UTC(2026, 0, 1) + at * 1000).toISOString();
  return `${JSON.stringify({ entry_type: 'finding', ...fields, agent_id: 'main', id: `01BENCH${String(at).padStart(19, '0')}`, timestamp })}\n`;
}

/** Each text occurs twice, far apart, so that every other line of the first half and of the second goes or stays. */
function boardText() {
  const textOf = (at) => (at < ENTRIES / 2 ? at : (at * 7919) % (ENTRIES / 2));
  const lines = Array.from({ length: ENTRIES }, (_, at) => {
    const text = textOf(at);
    const detail = `The cache of module ${text} is filled on the first request, and is not emptied when its settings change. A restart hides it, so it shows only in long test runs.`;
    return line((at * 48_271) % ENTRIES, {
      summary: `Module ${text} keeps stale settings in its cache`,
      detail,
      tags: ['cache', 'settings'],
      scope: `src/module-${text % 500}/`,
    });
  });
  return lines.join('');
}

function benchDuplicates(runs) {
  const text = boardText();
  const prepare = (home) => {
    fillFile(join(home, 'project', BOARD), 1, () => text);
    return join(home, 'project');
  };
  const [parsing, tidying] = race(
    [
      { name: 'node', args: ['-e', PARSE], prepare, hasAnswered: ({ stdout }) => Number(stdout) === ENTRIES },
      {
        name: 'housekeeping',
        args: [BIN, 'store', 'housekeeping', '--execute', '--json'],
        prepare,
        hasAnswered: ({ stdout }) => JSON.parse(stdout).result.deduplicated.removed === ENTRIES / 2,
      },
    ],
    undefined,
    runs,
  );
  printRow(WIDTH, `Reading and parsing ${ENTRIES} entries`, milliseconds(parsing));
  printRow(
    WIDTH,
    'Executing on them, half being duplicates',
    milliseconds(tidying),
    `${(tidying / parsing).toFixed(1)}×`,
  );
  return tidying / parsing <= MOST_RATIO;
}

function benchCompaction() {
  return inScratchFolder((root) => {
    const junk = line(0, {
      summary: 'Archive: 1 entries archived',
      detail: `Archive summary: 1 entries archived. ${'finding: 1 entries. '.repeat(8)}`,
      tags: ['archive'],
      scope: 'project',
    }).repeat(5000);
    fillFile(join(root, BOARD), 1, () => line(0, { summary: 'Live', detail: '', tags: [], scope: 'project' }));
    const survivors = fillFile(
      join(root, '.twining/archive/2026-01-01-blackboard.jsonl'),
      ARCHIVE_BYTES,
      (at) => junk + line(at, { summary: `Kept ${at}`, detail: '', tags: [], scope: 'project' }),
    );
    const { megabytes, elapsed, result } = peakMemory(
      ['store', 'housekeeping', '--compact-archives', '--execute'],
      root,
    );
    if (result.archive_compaction.total_survivors !== survivors)
      throw new Error('The compaction lost count of its survivors.');
    printRow(WIDTH, 'Compacting an archive of 3 GB', milliseconds(elapsed), `${megabytes.toFixed(0)} MB`);
    return megabytes < MOST_MEGABYTES;
  });
}

export function benchStore(runs) {
  const met = [benchDuplicates(runs), benchCompaction()].every(Boolean);
  console.log(`\nThe targets of at most ${MOST_RATIO}× and under ${MOST_MEGABYTES} MB are ${met ? 'met' : 'missed'}.`);
  return met;
}
