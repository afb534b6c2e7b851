// Records what a release stores, for test/stored: `node scripts/record-stored.mjs BIN FOLDER`.
// Each recording is a JSON file with every file of a sandbox that the release at BIN has worked in.

import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const [bin, output] = process.argv.slice(2).map((path) => resolve(path));
const SANDBOX = '/tmp/example';
const root = join(SANDBOX, 'project');
const env = { PATH: process.env.PATH, HOME: join(SANDBOX, 'home'), HARNESS_GC_STATE: join(SANDBOX, 'state') };
const LONG_AGO = new Date('2020-01-01T00:00:00Z');
const SESSION = '.crewhaus/sessions/sess_0000000000000001.json';

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const skill = (name) => `---\nname: ${name}\ndescription: About ${name}\n---\nDo it.\n`;
const memory = (id, text) => lines({ id, text, tags: [], createdAt: '2020-01-01T00:00:00.000Z', schemaVersion: 2 });
const post = (id) => ({ id, entry_type: 'finding', summary: 'Same', scope: 'project', timestamp: LONG_AGO });
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: root, env });

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    fs.utimesSync(join(root, path), LONG_AGO, LONG_AGO);
  }
}

function gc(...args) {
  const { stdout } = spawnSync(process.execPath, [bin, ...args, '--json'], { cwd: root, env, encoding: 'utf8' });
  const answer = JSON.parse(stdout);
  if (answer.error) throw new Error(`${args.join(' ')}: ${answer.error.message}`);
  return answer;
}

/** Kills a fix just before it replaces the second of its two files. */
function crashInFix() {
  const rules = [{ action: 'kill', match: '^rename .* project/\\w+\\.md$', nth: 1 }];
  const args = ['--require', resolve(import.meta.dirname, '../test/support/faults.cjs'), bin, 'fix', '--execute'];
  spawnSync(process.execPath, args, { cwd: root, env: { ...env, FAULTS: JSON.stringify({ under: SANDBOX, rules }) } });
  fs.utimesSync(join(root, '.harness-gc.lock'), LONG_AGO, LONG_AGO);
}

function filesIn(folder) {
  const paths = fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => !/(^|\/)(\.git|cache-v1)(\/|$)/.test(path));
  const entries = paths.sort().map((path) => {
    const stats = fs.statSync(join(folder, path));
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isDirectory()) return [path, { mode }];
    const bytes = fs.readFileSync(join(folder, path));
    const content = path.endsWith('.gz') ? { base64: bytes.toString('base64') } : { text: bytes.toString() };
    return [path, { mode, ...content }];
  });
  return Object.fromEntries(entries);
}

function staleInstructions() {
  write({
    'CLAUDE.md': 'Read `src/old.ts` first.\r\n',
    'GEMINI.md': 'Start at `src/old.ts`.\n',
    'src/old.ts': 'export const answer = 42;\n',
  });
  git('init', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  git('mv', 'src/old.ts', 'src/new.ts');
  git('commit', '-qm', 'Rename');
}

const LOG = {
  'REFLECTION_LOG.md':
    '# Log\n\n---\n\n- **Date**: 2020-01-02\n- **Task**: Warm the cache\n- **Surprise**: It was warm\n' +
    '- **Promoted**: 2020-02-01 → no promotion (a single case)\n',
};
const SKILL = { '.claude/skills/tidy/SKILL.md': skill('tidy'), '.claude/skills/tidy/run.sh': '#!/bin/sh\n' };
const BOARD = {
  '.twining/blackboard.jsonl': lines(post('a'), post('b')),
  '.twining/graph/entities.json': '[]',
  '.twining/graph/relations.json': '[]',
};
const HARNESS = {
  'crewhaus.yaml': 'name: shop\n',
  [SESSION]: '{"text": "A first session"}',
  '.crewhaus/specs/shop/manifest.json': '{"versions": ["v1"], "pins": {}}',
  '.crewhaus/specs/shop/v1.yaml': 'name: shop\n',
  '.crewhaus/memories/shop.jsonl': memory('m1', 'The shop opens at nine.'),
};

/** Each leaves the sandbox to record. What it returns is the project as the test must find it in the end. */
const RECORDINGS = {
  'finished-runs'() {
    staleInstructions();
    write({ ...LOG, ...SKILL, ...BOARD, ...HARNESS });
    const before = filesIn(root);
    gc('fix', '--only', 'stale-path', '--execute');
    gc('reflections', 'archive', '--execute');
    gc('skills', 'archive', 'tidy', '--execute');
    gc('store', 'housekeeping', '--execute');
    gc('retention', 'sweep', '--execute');
    gc('skills', 'restore', 'tidy');
    gc('undo');
    return before;
  },
  'unfinished-run'() {
    staleInstructions();
    const before = filesIn(root);
    crashInFix();
    return before;
  },
  'conflicted-run'() {
    staleInstructions();
    crashInFix();
    write({ 'CLAUDE.md': 'Rewritten by hand.\n' });
    gc('undo');
  },
  'saved-plans'() {
    staleInstructions();
    write({ ...LOG, ...SKILL, ...BOARD, ...HARNESS });
    const plans = {
      fix: ['fix', '--only', 'stale-path'],
      reflections: ['reflections', 'archive'],
      skills: ['skills', 'archive', 'tidy'],
      store: ['store', 'housekeeping'],
      sweep: ['retention', 'sweep'],
    };
    for (const [name, args] of Object.entries(plans)) gc(...args, '--save-plan', `../${name}.json`);
    const saved = filesIn(SANDBOX);
    for (const name of Object.keys(plans)) gc('apply', `../${name}.json`);
    return { saved, applied: filesIn(root) };
  },
  rules() {
    const rule = (name, enforcement, tool) =>
      `### ${name}\n\n- **What it checks**: ${name}\n- **Frequency**: weekly\n- **Enforcement**: ${enforcement}\n- **Tool**: ${tool}\n\n`;
    const findings = [
      { file: 'guide.md', line: 1, quote: 'on Fridays', message: 'It is daily.', replacement: 'daily' },
    ];
    write({
      'HARNESS.md': `## Garbage Collection\n\n${rule('Licence', 'deterministic', '`./check.sh`')}${rule('Tone', 'agent', 'harness-gc agent')}`,
      'check.sh': '#!/bin/sh\nexit 0\n',
      'guide.md': 'We ship on Fridays.\n',
      '../home/agent': `#!/bin/sh\ncat >/dev/null\necho '${JSON.stringify({ findings })}'\n`,
    });
    gc('trust');
    const answer = gc('run', '--agent', join(env.HOME, 'agent'), '--execute');
    write({ '../home/finding-id': answer.findings[0].id });
    fs.rmSync(join(env.HOME, 'agent'));
  },
  skills() {
    const record = (type, fields, uuid) => ({ type, ...fields, uuid, cwd: root, timestamp: LONG_AGO });
    const say = (uuid) => record('user', { message: { role: 'user', content: 'Go on' } }, uuid);
    const names = ['tidy', 'idle', 'held'];
    const content = names.map((name) => `- ${name}: About ${name}`).join('\n');
    const use = { type: 'tool_use', id: 'call', name: 'Skill', input: { skill: 'tidy' } };
    write({
      ...Object.fromEntries([...names, 'shelved'].map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name)])),
      '.claude/skills/shelved/run.sh': '#!/bin/sh\n',
      'harness-gc.json': '{"version": 1, "skills": {"maturity": 3}}\n',
      '../home/.claude/projects/example/00000000-0000-4000-8000-000000000001.jsonl': lines(
        say('r1'),
        record('attachment', { attachment: { type: 'skill_listing', content, names, isInitial: true } }, 'list'),
        record('assistant', { message: { role: 'assistant', content: [use] } }, 'use'),
        ...['r2', 'r3', 'r4'].map(say),
      ),
    });
    gc('skills', 'pin', 'held');
    gc('skills', 'adopt', 'idle');
    gc('init', '--unattended', 'skills');
    const before = filesIn(root);
    gc('skills', 'archive', 'shelved', '--execute');
    const input = JSON.stringify({ session_id: 'one', cwd: root, transcript_path: '/t.jsonl', source: 'startup' });
    execFileSync(process.execPath, [bin, 'hook', 'session-start'], { cwd: root, env, input });
    fs.mkdirSync(join(SANDBOX, 'team'));
    execFileSync(process.execPath, [bin, 'skills', 'export', '--output', '../team/one.json'], { cwd: root, env });
    // As the host does in time, so that only the stored counts are left.
    fs.rmSync(join(env.HOME, '.claude'), { recursive: true });
    return before;
  },
  archives() {
    write({ ...HARNESS });
    gc('retention', 'export', '../export');
    const before = filesIn(root);
    gc('retire', '--archive', '../retired', '--execute');
    write(LOG);
    gc('reflections', 'archive', '--execute');
    fs.rmSync(env.HARNESS_GC_STATE, { recursive: true });
    return before;
  },
  knowledge() {
    for (const name of ['north', 'south']) {
      write({
        [`${name}/crewhaus.yaml`]: `name: ${name}\n`,
        [`${name}/.crewhaus/knowledge.json`]: '{"share": true}',
        [`${name}/.crewhaus/memories/${name}.jsonl`]: memory(`m-${name}`, `The ${name} gate is narrow.`),
        [`${name}/.crewhaus/prompts/tone.md`]: `Greet as they do in the ${name}.\n`,
      });
    }
    gc('knowledge', 'sync', '--execute');
    return filesIn(root);
  },
};

process.umask(0o022);
fs.mkdirSync(output, { recursive: true });
for (const [name, make] of Object.entries(RECORDINGS)) {
  // Fails if the folder is there, since it is removed afterwards.
  fs.mkdirSync(SANDBOX);
  try {
    for (const folder of [root, env.HOME]) fs.mkdirSync(folder);
    const made = make();
    const [files, expected] = made?.saved ? [made.saved, made.applied] : [filesIn(SANDBOX), made];
    const listed = (all = {}) =>
      Object.entries(all)
        .map((entry) => `\n    ${entry.map((part) => JSON.stringify(part)).join(': ')}`)
        .join(',');
    const text = `{\n  "sandbox": "${SANDBOX}",\n  "files": {${listed(files)}\n  },\n  "expected": {${listed(expected)}\n  }\n}\n`;
    fs.writeFileSync(join(output, `${name}.json`), text);
  } finally {
    fs.rmSync(SANDBOX, { recursive: true });
  }
}
