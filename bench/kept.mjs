// How many of a repository's own newest commits the report that was kept at their parent answers.

import fs from 'node:fs';
import { join } from 'node:path';
import { BIN, checkoutsIn, inScratchFolder, printRow, timedRun } from './timing.mjs';
import { WorkingCopy } from './working-copy.mjs';

const COMMITS = 8;
const COLUMNS = ['commits', 'same report', 'kept'];
const CHECK = { name: 'check', args: [BIN, 'check', '--json', '--all'], hasAnswered: (run) => run.status < 2 };

export function benchKept(folder) {
  const names = checkoutsIn(folder);
  const width = Math.max('All'.length, ...names.map((name) => name.length));
  const print = (name, results) => {
    const counts = [results, results.filter(({ isSame }) => isSame), results.filter(({ isKept }) => isKept)];
    printRow(width, name, ...counts.map(({ length }) => `${length}`));
    return results;
  };
  printRow(width, '', ...COLUMNS);
  const all = names.flatMap((name) =>
    print(
      name,
      inScratchFolder((scratch) => replay(join(folder, name), scratch)),
    ),
  );
  print('All', all);
  return true;
}

function replay(original, scratch) {
  const copy = new WorkingCopy(original, join(scratch, 'copy'), '');
  const check = (home) => timedRun(CHECK, copy.root, home).stdout;
  const newHome = () => fs.mkdtempSync(join(scratch, 'home-'));
  return copy.newestCommits(COMMITS).map((commit) => {
    const home = newHome();
    copy.checkOut(`${commit}^`);
    const [before, run] = [check(home), runBehindReport(home)];
    copy.checkOut(commit);
    const after = check(home);
    const isKept = run !== undefined && runBehindReport(home) === run;
    if (isKept && after !== check(newHome())) throw new Error(`A kept report is wrong at ${commit} of ${original}.`);
    return { isSame: after === before, isKept };
  });
}

/** When the kept report was made, if there is one. */
function runBehindReport(home) {
  const [entry] = fs.readdirSync(home, { recursive: true }).filter((path) => /cache-v1.check-/.test(path));
  return entry && /"from":(\d+)/.exec(fs.readFileSync(join(home, entry), 'latin1'))?.[1];
}
