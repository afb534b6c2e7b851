import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const { HARNESS_GC_DIST, PATH } = process.env;

export const BIN = HARNESS_GC_DIST
  ? resolve(HARNESS_GC_DIST, 'cli.js')
  : resolve(import.meta.dirname, '../bin/harness-gc.cjs');

export function checkoutsIn(folder) {
  const names = fs.readdirSync(folder).filter((name) => fs.existsSync(join(folder, name, '.git')));
  if (names.length === 0) throw new Error(`${folder} holds no git checkout.`);
  return names.sort();
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function inScratchFolder(work) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'harness-gc-bench-'));
  try {
    return work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The shell counts the time of git's processes too, which Node cannot. */
const WITH_CPU_TIME = 'TIMEFORMAT="%U %S"; time "$@"';

function cpuTimeIn(stderr) {
  const [user, system] = stderr.trim().split(/\s/).slice(-2);
  return 1000 * (Number(user) + Number(system));
}

/** One run, with its milliseconds as `elapsed`. All that a tool keeps between runs is in `home`. */
export function timedRun({ name, args, input, hasAnswered, byCpu }, cwd, home) {
  const env = { PATH, HOME: home, TMPDIR: home, HARNESS_GC_STATE: join(home, 'state') };
  const options = { cwd, env, input, encoding: 'utf8', maxBuffer: 1 << 30, timeout: 600_000 };
  const started = performance.now();
  const run = byCpu
    ? spawnSync('bash', ['-c', WITH_CPU_TIME, '-', process.execPath, ...args], options)
    : spawnSync(process.execPath, args, options);
  const elapsed = byCpu ? cpuTimeIn(run.stderr) : performance.now() - started;
  // A tool that crashes at once must not look fast.
  if (!hasAnswered(run))
    throw new Error(`${name} did not finish in ${cwd}:\n${run.stderr || run.stdout.slice(0, 2000)}`);
  return { ...run, elapsed };
}

export const BARE_NODE = { name: 'node', args: ['-e', '0'], hasAnswered: (run) => run.status === 0 };

/** Milliseconds for one run, with a new home and state folder so that no tool has a cache of its own. */
function time(tool, folder) {
  return inScratchFolder((home) => timedRun(tool, tool.prepare?.(home) ?? folder, home).elapsed);
}

/** The tools take turns, so a change in the machine's load hits all. The first round only fills the disk cache. */
export function race(tools, folder, runs) {
  const times = new Map(tools.map((tool) => [tool, []]));
  for (let round = 0; round <= runs; round++) {
    for (const tool of round % 2 === 0 ? tools : tools.toReversed()) times.get(tool).push(time(tool, folder));
  }
  return tools.map((tool) => median(times.get(tool).slice(1)));
}

/** The most memory that one run of the command held, in megabytes, and its JSON. */
export function peakMemory(args, cwd, env = {}) {
  return inScratchFolder((home) => {
    const probe = join(home, 'probe.cjs');
    fs.writeFileSync(probe, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
    const options = {
      cwd,
      env: { PATH, HOME: home, HARNESS_GC_STATE: join(home, 'state'), ...env },
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    };
    const started = performance.now();
    const run = spawnSync(process.execPath, ['--require', probe, BIN, ...args, '--json'], options);
    if (run.status !== 0)
      throw new Error(`${args.join(' ')} failed in ${cwd}:\n${run.stderr}${run.stdout.slice(0, 2000)}`);
    return {
      megabytes: Number(run.stderr.trim().split('\n').at(-1)) / 1024,
      elapsed: performance.now() - started,
      ...JSON.parse(run.stdout),
    };
  });
}

/** Writes blocks until the file has this size, and returns how many it took. */
export function fillFile(file, bytes, blockAt) {
  fs.mkdirSync(dirname(file), { recursive: true });
  const descriptor = fs.openSync(file, 'w');
  let blocks = 0;
  for (let size = 0; size < bytes; blocks++) size += fs.writeSync(descriptor, blockAt(blocks));
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
  return blocks;
}

export function printRow(width, name, ...cells) {
  console.log([name.padEnd(width), ...cells.map((cell) => cell.padStart(12))].join(''));
}

export const milliseconds = (value) => `${value.toFixed(0)} ms`;
