import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leaks, samples } from '../core/secrets/samples.ts';
import { movedFile } from '../doors/cli/moved.ts';
import { json, Project, repository, skill, source } from '../support/project.ts';
import { Transcript } from '../support/skills.ts';
import { decaying, rowsOf, saved, sectionOf } from './pages.ts';

test('the first run has a curve, and it agrees with check --at', () => {
  const project = decaying();
  const rows = rowsOf(saved(project, 'check', '--now', '2026-05-01'), 'decay');
  expect(rows.map((row) => row.slice(0, 4).join(' '))).toEqual([
    '2026-01-01 0 0 3',
    '2026-02-02 1 0 3',
    '2026-03-06 3 0 3',
    '2026-05-01 2 0 2',
  ]);
  for (const [, errors, , , commit] of rows.slice(0, -1))
    expect(project.findings('--at', commit.slice(0, 7))).toHaveLength(Number(errors));
  expect(fs.readFileSync(join(project.sandbox, 'page.html'), 'utf8')).toContain('1 fewer</b> since');
});

test('a later page reuses the counts of earlier commits, and equals one that is made from nothing', () => {
  const project = decaying();
  project.commit('Import', { 'app/main.ts': "import '../lib/a.ts';\n" });
  const cache = join(project.env.HARNESS_GC_STATE, 'cache-v1');
  const entries = () => fs.readdirSync(cache).flatMap((name) => (name.startsWith('value-') ? join(cache, name) : []));
  const inodes = () => entries().map((file) => fs.statSync(file).ino);
  const page = (...args: string[]) => fs.readFileSync(saved(project, 'check', '--now', '2026-05-01', ...args), 'utf8');
  const coldPage = (...args: string[]) => {
    fs.rmSync(cache, { recursive: true });
    return page(...args);
  };
  page();
  const first = inodes();
  // Three commits, and the imports.
  expect(first).toHaveLength(4);

  project.wait(9).commit('Reword', { 'CLAUDE.md': 'Read `src/a.ts`.\n' });
  const warm = page();
  expect(inodes()).toEqual(first);
  expect(warm).toBe(coldPage());

  for (const file of entries()) fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace(/\d/, '7'), 'latin1');
  project.commit('Import less', { 'app/main.ts': 'main();\n' });
  expect(page()).toBe(coldPage());

  const errors = (...args: string[]) => rowsOf(saved(project, 'check', ...args), 'decay').map(([, count]) => count);
  expect(errors('--skip', 'stale-path')).toEqual(['0', '0', '0', '0']);
  project.commit('Ignore one', { 'harness-gc.json': json({ ignore: [{ subject: 'src/b.ts' }] }) });
  expect(errors().slice(0, -1)).toEqual(['0', '1', '2']);
});

test('the earlier commits stay the same from commit to commit, in a short life and in a long one', () => {
  const project = repository({ 'CLAUDE.md': 'Be brief.\n' });
  const commits = () =>
    rowsOf(saved(project, 'check', '--only', 'stale-link'), 'decay')
      .slice(0, -1)
      .map((row) => row.at(-1));
  for (const days of [0, 20]) {
    for (let round = 0; round < 8; round++) project.wait(days).commit(`Work ${days} ${round}`);
    const before = commits();
    project.commit('One more');
    expect(commits().filter((commit) => !before.includes(commit)).length).toBeLessThanOrEqual(1);
    expect(before.length).toBeGreaterThan(3);
  }
});

test('a commit is not called now', () => {
  const project = decaying();
  expect(rowsOf(saved(project, 'check', '--at', 'HEAD~1'), 'decay').at(-1)).toEqual([
    '2026-03-06',
    '3',
    '0',
    '3',
    expect.stringContaining('Drop two'),
  ]);
});

test('a section with no data says why', () => {
  const absences = (file: string) =>
    [...fs.readFileSync(file, 'utf8').matchAll(/<p class="absent">(.*?)<\/p>/g)].map(([, text]) => text);
  expect(absences(saved(new Project({ 'AGENTS.md': 'Be brief.\n' }), 'check'))).toEqual([
    'Nothing: there is no error and no warning.',
    expect.stringMatching(/^No findings in 1 file/),
    'A trend needs the whole history, but this folder is not in a git repository.',
    'A trend needs the whole history, but this folder is not in a git repository.',
    'No host finds a skill in this project.',
    'It was not measured: this folder is not in a git repository.',
    'It was not measured: this folder is not in a git repository.',
  ]);
  const project = decaying();
  expect(sectionOf(saved(project, 'check', '--skip', 'fitness'), 'hotspots')).toContain('left out with --skip');
  project.git('clone', '-q', '--depth=1', `file://${project.root}`, '../shallow');
  expect(sectionOf(saved(project, '-C', '../shallow', 'check'), 'decay')).toContain('but this is a shallow clone');
});

test('loads, rules, skills, hotspots and coupling have their figures', () => {
  const code = (round: number) => `import '../b/b.ts';\nif (${round}) a();\n`;
  const project = repository({
    'AGENTS.md': `${'x'.repeat(99)}\n`.repeat(400),
    'CLAUDE.md': '@AGENTS.md\n',
    '.claude/skills/used/SKILL.md': skill('used'),
    '.claude/skills/idle/SKILL.md': skill('idle'),
    'HARNESS.md':
      '## Garbage Collection\n\n### Documentation freshness\n\n- **Frequency**: weekly\n- **Enforcement**: deterministic\n',
    ...{ 'a/a.ts': code(0), 'b/b.ts': 'b();\n', 'c/c.ts': 'c();\n' },
  });
  for (const round of [1, 2]) project.commit('Edit', { 'a/a.ts': code(round) });
  expect(rowsOf(saved(project, 'check'), 'rules')).toEqual([
    ['Documentation freshness', 'not run', 'never', 'weekly', 'yes'],
  ]);
  expect(rowsOf(saved(project, 'run', '--execute'), 'rules')).toMatchObject([
    [expect.stringMatching(/^Documentation freshness.*cover only/), 'passed', expect.any(String), 'weekly', 'no'],
  ]);

  new Transcript(project).requests(4, ['used', 'idle']).tool('Skill', { skill: 'used' }).save();
  const file = saved(project, 'check');
  expect(rowsOf(file, 'loads').filter(([first]) => !first.startsWith('20'))).toEqual([
    ['Claude Code', '3,921', '12', '3,933'],
    ['Codex', '3,208', '0', '3,208'],
    ['Codex', 'AGENTS.md', '40,000', '32,768', 'bytes', 'limit'],
    ['Claude Code', 'AGENTS.md', '400', '200', 'lines', 'advice'],
  ]);
  expect(rowsOf(file, 'hotspots')).toEqual([['a/a.ts', '3', '2', '6']]);
  expect(rowsOf(file, 'coupling').map((row) => row.slice(0, 3))).toEqual([
    ['a', '1', '0'],
    ['b', '0', '1'],
  ]);
  expect(rowsOf(file, 'skills')).toEqual([
    ['idle', '6', '', '', 'unknown'],
    ['used', '6', '', '', 'unknown'],
  ]);
  expect(rowsOf(saved(project, 'check', '--user'), 'skills')).toEqual([
    ['idle', '6', '0', '4', 'probation'],
    ['used', '6', '1', '4', 'probation'],
  ]);
});

test('promise 18: no secret is in a line of context, a diff or a commit message', () => {
  const all = samples(7);
  const unknown = 'q8Zr3Kx9Wm2Lp7Vt5Nc4Hb6Jd1Fg0YsEaUo';
  const lines = [...all.map(({ text }) => text), unknown].map(
    (text) => `Use ${text} with \`src/old/a.ts\`.\nOr ${text}\n`,
  );
  const { project } = movedFile({
    'CLAUDE.md': [...lines, 'See `src/old/a.ts`.\n', 'curl -u admin:Winter-of-26 localhost\n'].join(''),
    '.mcp.json': json({
      mcpServers: {
        db: { env: { PIN: 'only-a-place-tells' }, command: './src/old/a.ts', args: ['--password', 'Summer-of-25'] },
      },
    }),
  });
  project.git('commit', '-q', '--amend', '-m', `Rotate ${all[0].text}`);
  for (const args of [['check'], ['fleet', 'check', '.']]) {
    const page = fs.readFileSync(saved(project, ...args), 'utf8');
    expect(page).toContain('[REDACTED:');
    expect(
      [...all.map(({ secret }) => secret), unknown, 'only-a-place-tells', 'Winter-of-26', 'Summer-of-25'].filter(
        (secret) => leaks(secret, page).length > 0,
      ),
    ).toEqual([]);
  }
});

test("the diff of a long line shows only the place that changes, so the page grows with the findings' number", () => {
  const line = Array.from({ length: 60 }, (_, at) => `Shelf ${at} is fired by \`src/fire.ts\`,`).join(' ');
  const project = repository({ 'CLAUDE.md': line, 'src/fire.ts': source('fire'), 'src/cool.ts': source('cool') });
  project.move('src/fire.ts', 'src/burn.ts');
  const added = project.run('check', '--format', 'html').stdout.match(/(?<=<span class="added">)[^<]*/g) ?? [];
  expect(added.map((row) => row.length < 400 && row.includes('src/burn.ts'))).toEqual(Array(60).fill(true));
});

test("a line that a rule's command points at is not quoted, not even beside another finding", () => {
  const project = repository({
    'src/old.ts': source('old'),
    'CLAUDE.md': 'Welcome.\nRead `src/old.ts`.\nplum orchard nine\n',
  });
  project.move('src/old.ts', 'src/new.ts');
  const rule = (name: string, tool: string) =>
    `### ${name}\n\n- **Enforcement**: deterministic\n- **Tool**: \`${tool}\`\n\n`;
  project.write({
    'HARNESS.md': `## Garbage Collection\n\n${rule('Scan', 'sh scan.sh')}${rule('Paths', 'harness-gc check --only stale-path')}`,
    'scan.sh': 'echo "CLAUDE.md:3: a house credential"; exit 1\n',
  });
  const quoted = sectionOf(saved(project, 'run', '--trust'), 'findings');
  expect(quoted).toContain('a house credential');
  expect(quoted).toContain('<span data-line="1">Welcome.');
  expect(quoted).not.toContain('orchard');
});
