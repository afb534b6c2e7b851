// What a ledger adds to a cold `check`. Each checkout is cloned, and reviewed with made-up answers through the command.

import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { BIN, checkoutsIn, inScratchFolder, median, milliseconds, printRow, race } from './timing.mjs';

const SIZES = [1000, 10_000];
const TARGETS = { added: 0.25, tenfold: 12 };
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|lua|java|rb|toml)$/;
/** About as in real ledgers: a file bears several statements. */
const WITNESSES_PER_FILE = 4;
/** One file in so many changes after the review, and breaks its witnesses. */
const BROKEN_EVERY = 40;

export function benchLedger(folder, runs) {
  const names = checkoutsIn(folder);
  const width = Math.max(...names.map((name) => name.length));
  printRow(width, '', 'no ledger', '1,000', 'broken', 'added', '10,000', 'broken', 'tenfold');
  const rows = names.map((name) =>
    inScratchFolder((scratch) => {
      const clones = [0, ...SIZES].map((size) => reviewedClone(join(folder, name), join(scratch, `${size}`), size));
      const tools = clones.map(({ root }) => ({
        name: 'check',
        args: [BIN, 'check', '--json'],
        prepare: () => root,
        hasAnswered: (run) => run.status < 2 && run.stdout.startsWith('{'),
        byCpu: true,
      }));
      const [none, small, large] = race(tools, scratch, runs);
      const row = { added: small / none - 1, tenfold: (large - none) / (small - none) };
      printRow(
        width,
        name,
        ...[milliseconds(none), milliseconds(small), `${clones[1].broken}`, `${(100 * row.added).toFixed(0)}%`],
        ...[milliseconds(large), `${clones[2].broken}`, row.tenfold.toFixed(1)],
      );
      return row;
    }),
  );
  console.log();
  const met = Object.entries(TARGETS).map(([key, target]) => {
    const value = median(rows.map((row) => row[key]));
    console.log(
      `Median ${key}, in CPU time, ${value.toFixed(2)}: the target of ${target} is ${value <= target ? 'met' : 'missed'}.`,
    );
    return value <= target;
  });
  return met.every(Boolean);
}

/** With a ledger of this many witnesses, and then a commit that breaks some. */
function reviewedClone(source, root, size) {
  const env = { PATH: process.env.PATH, HOME: `${root}-home`, HARNESS_GC_STATE: `${root}-state` };
  const options = { cwd: root, env, encoding: 'utf8', maxBuffer: 1 << 30 };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], options);
  const run = (args, input) =>
    JSON.parse(spawnSync(process.execPath, [BIN, ...args, '--json'], { ...options, input }).stdout);
  const commit = (subject) => [git('add', '-A'), git('commit', '-q', '--allow-empty', '-m', subject)];
  execFileSync('git', ['clone', '-q', '--shared', source, root], { env });

  const tracked = git('ls-files', '-z').split('\0').filter(Boolean);
  const sources = sourcesOf(root, tracked, Math.max(size, SIZES[0]) / WITNESSES_PER_FILE);
  if (size > 0) {
    const quoted = quotesOf(root, run(['review', '--budget', '10000000']).result.passages);
    const passages = Array.from({ length: size }, (_, at) => {
      const { id, quote } = quoted[at % quoted.length];
      return { id, witnesses: [{ quote, fact: factAt(at, sources, tracked) }] };
    });
    const { accepted } = run(['review', '--answer', '-', '--execute'], JSON.stringify({ passages })).result;
    if (accepted < 0.95 * size) throw new Error(`Only ${accepted} of ${size} witnesses were accepted in ${source}.`);
  }
  commit('Review');
  for (const { path, lines } of sources.filter((_, at) => at % BROKEN_EVERY === 1)) {
    const text = fs.readFileSync(join(root, path), 'utf8');
    fs.writeFileSync(
      join(root, path),
      lines.reduce((rest, line) => rest.replaceAll(line, ''), text),
    );
  }
  commit('Change');
  return { root, broken: run(['check', '--only', 'stale-statement']).findings.length };
}

/** Files from all over the tree, each with lines that a witness could rest on. */
function sourcesOf(root, tracked, most) {
  const paths = tracked.filter(
    (path) => SOURCE.test(path) && !/[*?{]/.test(path) && fs.lstatSync(join(root, path)).isFile(),
  );
  const step = Math.max(1, Math.floor(paths.length / most));
  return paths
    .filter((_, at) => at % step === 0)
    .map((path) => {
      const text = fs.readFileSync(join(root, path), 'utf8');
      const lines = [...new Set(text.match(/(?<=^[ \t]*)[a-z][\w .]{12,50}(?= ?[=(])/gim))];
      return { path, text, lines: lines.map((line) => line.trim()).slice(0, 40) };
    })
    .filter(({ lines }) => lines.length > 0)
    .slice(0, most);
}

/** The first words of each line, in the order of the queue. */
function quotesOf(root, passages) {
  return passages.flatMap(({ id, file, line, lastLine }) =>
    fs
      .readFileSync(join(root, file), 'utf8')
      .split('\n')
      .slice(line - 1, lastLine)
      .flatMap((text) => /\b[A-Za-z]+(?: \S+){1,3}(?= |$)/.exec(text)?.[0] ?? [])
      .map((quote) => ({ id, quote })),
  );
}

/** Of 25 facts, 21 are `has` on one file, two count paths, one counts lines and one is `lacks`. */
function factAt(at, sources, tracked) {
  const { path, text, lines } = sources[(at * 7919) % sources.length];
  const line = lines[Math.floor(at / sources.length) % lines.length];
  const [folder, extension] = [dirname(path), extname(path)];
  const glob = `${folder}/*${extension}`;
  const kind = Math.floor(at / 3) % 25;
  if (kind < 2)
    return { paths: glob, count: tracked.filter((one) => one.endsWith(extension) && dirname(one) === folder).length };
  if (kind === 2) return { lines: line, in: path, count: text.split('\n').filter((one) => one.includes(line)).length };
  return kind === 3 ? { lacks: `notBuiltYet${at}`, in: at % 2 === 0 ? glob : path } : { has: line, in: path };
}
