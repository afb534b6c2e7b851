import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from './made-up.mjs';
import { SHAPES } from './shapes.mjs';
import { BIN, inScratchFolder, milliseconds, printRow } from './timing.mjs';

const TARGET = 12;
const CAPS = { heapMegabytes: 1024, seconds: 300 };
const COMMANDS = [['check'], ['check', '--at', 'HEAD'], ['fix', '--execute'], ['undo']];
const SHAPE_COMMANDS = [['check', '--all'], ['fix']];
const WIDTH = 60;
const USUAL = { files: 1000, commits: 100, instructions: 10 };
const LARGE = { files: 100_000, commits: 100_000, instructions: 1000 };
const STALE_IN_EACH = 3;

/** Node counts only its own time, and much of ours is git's. The shell's `times` has both. */
const TIMED = '"$@"; status=$?; times >&2; exit $status';
const PROBE = "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));";

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
const put = (path, text) => `M 644 inline ${path}\n${data(text)}`;
const code = (name) => `export function ${name}() {\n  return '${name}';\n}\n`;
const fileAt = (at) => `src/area${Math.floor(at / 1000)}/part${Math.floor(at / 20)}/unit${at}.ts`;
const range = (count) => Array.from({ length: count }, (_, at) => at);

/** Each instruction file names three files, which later commits move one by one, and a file, a script and a name that stay. */
function historyOf({ files, commits, instructions }) {
  const named = (at) => range(STALE_IN_EACH).map((nth) => `packages/p${at}/src/handler${at}x${nth}.ts`);
  const start = [
    put('package.json', '{ "scripts": { "test": "vitest" } }\n'),
    ...range(files).map((at) => put(fileAt(at), code(`runUnit${at}`))),
    ...range(instructions).flatMap((at) => [
      ...named(at).map((path, nth) => put(path, code(`handle${at}x${nth}`))),
      put(`packages/p${at}/src/doors/index.ts`, code(`openPackage${at}`)),
      put(
        `packages/p${at}/AGENTS.md`,
        `${named(at)
          .map((path) => `Read \`${path}\`.\n`)
          .join('')}Start at \`src/doors/index.ts\`, call \`openPackage${at}()\`, and run \`npm test\`.\n`,
      ),
    ]),
  ];
  const moves = range(instructions).map((at) =>
    named(at).map((path) => `R ${path} ${path.replace('/src/', '/lib/')}\n`),
  );
  const edits = range(commits).map((at) => [
    put(fileAt(at % files), `${code(`runUnit${at % files}`)}// ${at}\n`),
    ...(at % 10 === 0 ? [put(`notes/note${at}.txt`, `${at}\n`), `D notes/note${at - 10}.txt\n`] : []),
  ]);
  const half = commits >> 1;
  return [start, ...edits.slice(0, half), ...moves, ...edits.slice(half)]
    .map((changes, at) => {
      const committer = `committer Bench <bench@example.com> ${1_600_000_000 + at * 60} +0000`;
      return `commit refs/heads/main\n${committer}\n${data(`Change ${at}`)}${changes.join('')}`;
    })
    .join('');
}

/** Without a cache. */
function measure(args, cwd, env) {
  fs.rmSync(join(env.HARNESS_GC_STATE, 'cache-v1'), { recursive: true, force: true });
  const node = [
    process.execPath,
    `--max-old-space-size=${CAPS.heapMegabytes}`,
    '--require',
    join(env.HOME, 'probe.cjs'),
  ];
  const options = { cwd, env, encoding: 'utf8', maxBuffer: 1 << 30, timeout: CAPS.seconds * 1000 };
  const { status, stdout, stderr } = spawnSync('sh', ['-c', TIMED, 'sh', ...node, BIN, ...args, '--json'], options);
  if (status !== 0 && !(status === 1 && args[0] === 'check'))
    throw new Error(`${args.join(' ')} failed, or went over a cap:\n${stderr}${stdout.slice(0, 2000)}`);
  const seconds = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, time) => sum + 60 * time[1] + Number(time[2]),
    0,
  );
  return { cpu: seconds * 1000, megabytes: /peak (\d+)/.exec(stderr)[1] / 1024, answer: JSON.parse(stdout) };
}

function inProject(work) {
  return inScratchFolder((home) => {
    const cwd = join(home, 'project');
    fs.mkdirSync(cwd);
    fs.writeFileSync(join(home, 'probe.cjs'), PROBE);
    return work(cwd, { PATH: process.env.PATH, HOME: home, HARNESS_GC_STATE: join(home, 'state') });
  });
}

function costsOf(size) {
  return inProject((cwd, env) => {
    const git = (args, input) => execFileSync('git', args, { cwd, env, input, encoding: 'utf8' });
    git(['init', '-q', '-b', 'main']);
    git(['fast-import', '--quiet'], historyOf(size));
    git(['reset', '-q', '--hard']);
    return COMMANDS.map((args) => {
      const { answer, ...cost } = measure(args, cwd, env);
      const isRight =
        args[0] === 'undo'
          ? git(['status', '--porcelain']) === ''
          : answer.findings.filter(({ fix }) => fix === 'safe').length === size.instructions * STALE_IN_EACH;
      if (!isRight) throw new Error(`${args.join(' ')} did not do all its work on ${JSON.stringify(size)}.`);
      return cost;
    });
  });
}

function costsOfShape({ name, commits, findings }, count) {
  return inProject((cwd, env) => {
    makeRepository(cwd, commits(count));
    return SHAPE_COMMANDS.map((args) => {
      const { answer, ...cost } = measure(args, cwd, env);
      if (args[0] === 'check' && answer.findings.length < findings(count))
        throw new Error(`check has only ${answer.findings.length} findings for ${count} ${name}.`);
      return cost;
    });
  });
}

/** Prints a row for each command, and returns how much its time and its memory grew. */
function growthsOf(name, count, commands, costsAt) {
  const [few, many] = [count / 10, count].map(costsAt);
  return commands.flatMap((args, at) => {
    const growth = (key) => many[at][key] / few[at][key];
    const columns = (key, shown) => [few[at][key], many[at][key]].map(shown).concat(`${growth(key).toFixed(1)}x`);
    printRow(
      WIDTH,
      `${count.toLocaleString('en')} ${name}: ${args.join(' ')}`,
      ...columns('cpu', milliseconds),
      ...columns('megabytes', (value) => `${value.toFixed(0)} MB`),
    );
    return [growth('cpu'), growth('megabytes')];
  });
}

/** One run of each. Processor time includes git's, and memory is Node's own. */
export function benchScale() {
  printRow(WIDTH, '', 'a tenth', 'all', 'growth', 'a tenth', 'all', 'growth');
  const most = Math.max(
    ...SHAPES.flatMap((shape) => growthsOf(shape.name, shape.count, SHAPE_COMMANDS, (one) => costsOfShape(shape, one))),
    ...Object.entries(LARGE).flatMap(([what, count]) =>
      growthsOf(what, count, COMMANDS, (one) => costsOf({ ...USUAL, [what]: one })),
    ),
  );
  console.log(`Ten times the input takes at most ${most.toFixed(1)}x. Target: ${TARGET}x.`);
  return most <= TARGET;
}
