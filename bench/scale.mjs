import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { BIN, inScratchFolder, milliseconds, printRow } from './timing.mjs';

const TARGET = 12;
const CAPS = { heapMegabytes: 1024, seconds: 300 };
const COMMANDS = [['check'], ['check', '--at', 'HEAD'], ['fix', '--execute'], ['undo']];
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

function measure(args, cwd, env) {
  const node = [
    process.execPath,
    `--max-old-space-size=${CAPS.heapMegabytes}`,
    '--require',
    join(env.HOME, 'probe.cjs'),
  ];
  const options = { cwd, env, encoding: 'utf8', maxBuffer: 1 << 30, timeout: CAPS.seconds * 1000 };
  const { status, stdout, stderr } = spawnSync('sh', ['-c', TIMED, 'sh', ...node, BIN, ...args, '--json'], options);
  if (status !== (args[0] === 'check' ? 1 : 0))
    throw new Error(`${args.join(' ')} failed, or went over a cap:\n${stderr}${stdout.slice(0, 2000)}`);
  const seconds = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, time) => sum + 60 * time[1] + Number(time[2]),
    0,
  );
  return { cpu: seconds * 1000, megabytes: /peak (\d+)/.exec(stderr)[1] / 1024, answer: JSON.parse(stdout) };
}

function costsOf(size) {
  return inScratchFolder((home) => {
    const [cwd, state] = [join(home, 'project'), join(home, 'state')];
    const env = { PATH: process.env.PATH, HOME: home, HARNESS_GC_STATE: state };
    const git = (args, input) => execFileSync('git', args, { cwd, env, input, encoding: 'utf8' });
    fs.mkdirSync(cwd);
    fs.writeFileSync(join(home, 'probe.cjs'), PROBE);
    git(['init', '-q', '-b', 'main']);
    git(['fast-import', '--quiet'], historyOf(size));
    git(['reset', '-q', '--hard']);
    return COMMANDS.map((args) => {
      fs.rmSync(join(state, 'cache-v1'), { recursive: true, force: true });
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

/** One run of each, without a cache. Processor time includes git's, and memory is Node's own. */
export function benchScale() {
  printRow(44, '', 'a tenth', 'all', 'growth', 'a tenth', 'all', 'growth');
  const growths = Object.entries(LARGE).flatMap(([what, count]) => {
    const [few, many] = [count / 10, count].map((one) => costsOf({ ...USUAL, [what]: one }));
    return COMMANDS.flatMap((args, at) => {
      const columns = (key, shown) => [few[at][key], many[at][key]].map(shown).concat(`${growth(key).toFixed(1)}x`);
      const growth = (key) => many[at][key] / few[at][key];
      printRow(
        44,
        `${count.toLocaleString('en')} ${what}: ${args.join(' ')}`,
        ...columns('cpu', milliseconds),
        ...columns('megabytes', (value) => `${value.toFixed(0)} MB`),
      );
      return [growth('cpu'), growth('megabytes')];
    });
  });
  console.log(`Ten times the input takes at most ${Math.max(...growths).toFixed(1)}x. Target: ${TARGET}x.`);
  return Math.max(...growths) <= TARGET;
}
