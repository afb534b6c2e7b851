import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN, fillFile, inScratchFolder, median, milliseconds, peakMemory, printRow, race } from './timing.mjs';

const MB = 1024 * 1024;
const SKILLS = Array.from({ length: 40 }, (_, at) => `skill-${at}`);
const TARGETS = { scan: 4, megabytes: 200, start: 3 };
const COUNT_LINES = `
  const fs = require('node:fs');
  (async () => {
    let lines = 0;
    for (const name of fs.readdirSync(process.argv[1]))
      for await (const chunk of fs.createReadStream(process.argv[1] + '/' + name))
        for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    console.log(lines);
  })();`;

/** One request with eight tool calls, about 45 kB. Every tenth uses a skill. */
function turn(cwd, at) {
  const record = (type, more) =>
    JSON.stringify({
      parentUuid: randomUUID(),
      isSidechain: false,
      type,
      ...more,
      uuid: randomUUID(),
      timestamp: '2026-03-01T00:00:00.000Z',
      cwd,
    });
  const call = (name, input, result) => {
    const id = `toolu_${randomUUID()}`;
    return [
      record('assistant', {
        message: {
          role: 'assistant',
          content: [
            { type: 'text', text: 'I will look. '.repeat(40) },
            { type: 'tool_use', id, name, input },
          ],
        },
      }),
      record('user', {
        message: { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content: result }] },
      }),
    ];
  };
  const listing = {
    type: 'skill_listing',
    content: SKILLS.map((name) => `- ${name}: About it`).join('\n'),
    names: SKILLS,
    isInitial: true,
  };
  const lines = [
    record('user', { message: { role: 'user', content: `Mend the build, part ${at}.` } }),
    ...(at === 0 ? [record('attachment', { attachment: listing })] : []),
    ...(at % 10 === 0 ? call('Skill', { skill: SKILLS[at % 30] }, 'Launching') : []),
    ...Array.from({ length: 8 }, () =>
      call('Read', { file_path: `${cwd}/src/a.ts` }, 'const a = "b";\n'.repeat(240)),
    ).flat(),
  ];
  return `${lines.join('\n')}\n`;
}

function makeProject(root) {
  const files = [
    ['CLAUDE.md', 'Start at `src/0/0.ts`.\n'],
    ...Array.from({ length: 2000 }, (_, at) => [`src/${at % 200}/${at}.ts`, `export const a = ${at};\n`]),
    ...SKILLS.flatMap((name) => [
      [`.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: About it\n---\nDo it.\n`],
      [`.claude/skills/${name}/.sidecar.json`, '{"created_by":"agent"}'],
    ]),
  ];
  for (const [path, text] of files) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd: root,
      env: { PATH: process.env.PATH },
      stdio: 'ignore',
    });
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Start']]) git(...args);
}

function benchScan(root, claude, runs) {
  const folder = join(claude, 'projects/p');
  let requests = 0;
  for (let file = 0; file < 128; file++)
    requests += fillFile(join(folder, `${file}.jsonl`), 8 * MB, (at) => turn(root, at));
  const prepare = (home) => void fs.symlinkSync(claude, join(home, '.claude'));
  const [plain, ours] = race(
    [
      { name: 'The line count', args: ['-e', COUNT_LINES, folder], hasAnswered: ({ stdout }) => Number(stdout) > 0 },
      {
        name: 'skills',
        args: [BIN, 'skills', '--json'],
        prepare,
        hasAnswered: ({ stdout }) => JSON.parse(stdout).result.requests === requests,
      },
    ],
    root,
    runs,
  );
  const { megabytes } = peakMemory(['skills'], root, { CLAUDE_CONFIG_DIR: claude });
  printRow(
    28,
    'First scan of 1 GB',
    milliseconds(ours),
    milliseconds(plain),
    `${(ours / plain).toFixed(1)}x`,
    `${megabytes.toFixed(0)} MB`,
  );
  return ours / plain <= TARGETS.scan && megabytes < TARGETS.megabytes;
}

function benchStart(root, home, runs) {
  const env = { PATH: process.env.PATH, HOME: home, HARNESS_GC_STATE: join(home, 'state') };
  const time = (args) => {
    const started = performance.now();
    const { stdout } = spawnSync(process.execPath, args, {
      cwd: root,
      env,
      input: JSON.stringify({ cwd: root, source: 'startup' }),
      encoding: 'utf8',
    });
    if (args.includes('hook') && !stdout.includes(SKILLS[0])) throw new Error(`The hook gave no index: ${stdout}`);
    return performance.now() - started;
  };
  const rounds = Array.from({ length: 4 * runs + 1 }, (_, round) => {
    fillFile(join(home, `.claude/projects/p/${round}.jsonl`), MB, (at) => turn(root, at));
    return [time([BIN, 'hook', 'session-start']), time(['-e', '0'])];
  }).slice(1);
  const [ours, plain] = [0, 1].map((at) => median(rounds.map((round) => round[at])));
  printRow(28, 'Session start, 1 MB new', milliseconds(ours), milliseconds(plain), `${(ours / plain).toFixed(1)}x`);
  return ours / plain <= TARGETS.start;
}

export function benchSkills(runs) {
  return inScratchFolder((scratch) => {
    const [root, home, claude] = ['project', 'home', 'claude'].map((name) => join(fs.realpathSync(scratch), name));
    makeProject(root);
    printRow(28, '', 'ours', 'Node alone', 'ratio', 'memory');
    const met = [benchScan(root, claude, runs), benchStart(root, home, runs)];
    console.log(
      `Targets: ${TARGETS.scan}x a count of lines in under ${TARGETS.megabytes} MB, and ${TARGETS.start}x \`node -e 0\`.`,
    );
    return met.every(Boolean);
  });
}
