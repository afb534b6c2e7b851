// Times the reflection commands on 1,000 and 10,000 entries, in both layouts, beside a Node that does nothing.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { writeLog } from './reflection-log.mjs';
import { BARE_NODE, BIN, inScratchFolder, milliseconds, printRow, race } from './timing.mjs';

const TARGET = 12;
const WIDTH = 32;
const COMMANDS = [
  { words: ['read'], isBoundByNode: true, isDone: ({ result }) => result.entries.length >= 50 },
  { words: ['archive', '--execute'], isBoundByNode: true, isDone: ({ executed }) => executed },
  { words: ['consolidate', '--session'], isDone: ({ plan }) => plan.length > 0 },
  { words: ['consolidate'], isDone: ({ plan }) => plan.length > 0 },
];

/** The copy is flushed first, or the command's own first sync would pay for writing it. */
function freshCopy(log, home) {
  const root = join(home, 'project');
  fs.cpSync(log, root, { recursive: true, filter: (path) => !path.endsWith('.git') });
  if (process.platform !== 'win32') execFileSync('sync');
  return root;
}

function benchCommand({ words, isBoundByNode, isDone }, layout, logs, runs) {
  const name = `${words.join(' ')}, ${layout}`;
  const tools = logs.map((log) => ({
    name,
    args: [BIN, 'reflections', ...words, '--json'],
    prepare: (home) => (words.includes('--execute') ? freshCopy(log, home) : log),
    hasAnswered: (run) => run.status === 0 && isDone(JSON.parse(run.stdout)),
  }));
  const [node, small, large] = race([BARE_NODE, ...tools], logs[0], runs);
  printRow(
    WIDTH,
    name,
    milliseconds(small),
    isBoundByNode ? (small / node).toFixed(1) : '',
    milliseconds(large),
    (large / small).toFixed(1),
  );
  return large / small <= TARGET && (!isBoundByNode || small / node <= TARGET);
}

export function benchReflections(runs) {
  printRow(WIDTH, '', '1,000', '÷ node', '10,000', '÷ 1,000');
  const met = ['monolith', 'fragments'].flatMap((layout) =>
    inScratchFolder((folder) => {
      const logs = [1000, 10_000].map((count) => writeLog(join(folder, String(count)), count, layout));
      return COMMANDS.map((command) => benchCommand(command, layout, logs, runs));
    }),
  );
  console.log(`\nThe target of at most ${TARGET} for each ratio is ${met.every(Boolean) ? 'met' : 'missed'}.`);
  return met.every(Boolean);
}
