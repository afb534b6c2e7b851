// Private stays private: from git, by a mode, and by an access list.

import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addSession, DAY, harnessFiles, idOf } from '../../support/crewhaus.ts';
import { append, chmod, copy, edit, execute, move, remove } from '../../support/plans.ts';
import { type Files, Project, repository, skill } from '../../support/project.ts';
import { bytesOf, datesOf, entry, fragments, log, NOW, promoted } from '../../support/reflections.ts';
import { FIXING, harness, rule } from '../../support/rules.ts';
import { keepOnDisk } from '../../support/scratch.ts';
import { writeHome } from '../../support/skills.ts';
import { ARCHIVE, BOARD, filesBackend, post } from '../../support/store.ts';
import { IS_WINDOWS } from '../../support/systems.ts';

keepOnDisk();

const LOG = 'REFLECTION_LOG.md';
const SECRET = 'walnut';
const closed = (date: string, surprise: string) =>
  entry(date, surprise, { Promoted: '2026-06-01 → no promotion (rare)' });
const modeOf = (project: Project, path: string) => (fs.statSync(project.path(path)).mode & 0o777).toString(8);

/** The text of each file that `git add -A` would take. */
function seenByGit(project: Project) {
  const paths = project.git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  return paths.filter((path) => path && fs.existsSync(project.path(path))).map((path) => project.read(path));
}

function succeeds(project: Project, ...args: string[]) {
  const answer = project.json(...args, ...NOW);
  expect([answer.error, answer.errors ?? []]).toEqual([undefined, []]);
  return answer;
}

describe('what git ignores', () => {
  const NOTES = { '.claude/skills/notes/SKILL.md': skill('notes'), '.claude/skills/notes/[my] keys.txt': SECRET };
  const PATTERN = '.claude/skills/notes/*.txt\n';

  test.each<[string, (project: Project) => unknown]>([
    ['.gitignore', (project) => project.write({ '.gitignore': PATTERN })],
    ['a nested .gitignore', (project) => project.write({ '.claude/skills/.gitignore': '*.txt\n' })],
    ["the skill's own .gitignore", (project) => project.write({ '.claude/skills/notes/.gitignore': '*.txt\n' })],
    ['info/exclude', (project) => project.write({ '.git/info/exclude': PATTERN })],
    ["the user's own rules", (project) => writeHome(project, { '.config/git/ignore': PATTERN })],
  ])('by %s stays ignored in the archive, and a restore leaves no trace', (_, ignore) => {
    const project = repository({});
    ignore(project);
    project.commit('Add a skill', NOTES);
    const [seen, before] = [seenByGit(project).sort(), bytesOf(project)];
    const preview = succeeds(project, 'skills', 'archive', 'notes');
    expect(succeeds(project, 'skills', 'archive', 'notes', '--execute').plan).toEqual(preview.plan);
    expect(project.read('.claude/skills-archive/notes/[my] keys.txt')).toBe(SECRET);
    expect(seenByGit(project).sort()).toEqual(seen);
    succeeds(project, 'skills', 'restore', 'notes');
    expect(bytesOf(project)).toEqual({ ...before, '.claude/skills-archive': 'folder' });
  });

  test('in any tree under any rules, a move shows git neither more nor less, and an undo is exact', async () => {
    const paths = ['a.md', 'b.env', 'x/a.md', 'x/b.env', 'x/y/c *.md'].map((path) => `from/it/${path}`);
    const patterns = [
      'from/',
      'from/it/x',
      'from/**/*.env',
      '*.env',
      '!b.env',
      '/from/it/*',
      '!x/',
      'y/',
      'from/it/a.md',
    ];
    const rules = fc.shuffledSubarray(patterns, { maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(rules, fc.subarray(['a.md', '!*.env', '/x/*']), async (outer, inner) => {
        const project = new Project(Object.fromEntries(paths.map((path) => [path, path])));
        project.write({ '.gitignore': outer.join('\n'), 'from/it/.gitignore': inner.join('\n') }).git('init', '-q');
        const [seen, before] = [seenByGit(project).sort(), bytesOf(project)];
        await execute(project, move('from/it', 'to/it'));
        expect(seenByGit(project).sort()).toEqual(seen);
        succeeds(project, 'undo');
        expect(bytesOf(project)).toEqual(before);
      }),
      { seed: 16, numRuns: 20 },
    );
  });

  test('stays ignored in a folder that is no repository yet, and by a rule that came after the plan', () => {
    const project = new Project(NOTES);
    succeeds(project, 'skills', 'archive', 'notes', '--save-plan', '../plan.json');
    succeeds(project.write({ '.gitignore': PATTERN }), 'apply', '../plan.json');
    project.git('init', '-q');
    expect(seenByGit(project)).toEqual([skill('notes'), PATTERN]);
  });

  test('in an ignored archive stays ignored on its return, unless it was committed there before', () => {
    const project = repository({ '.gitignore': 'skills-archive/\n', '.claude/skills/notes/SKILL.md': skill('notes') });
    succeeds(project, 'skills', 'archive', 'notes', '--execute');
    project.commit('Archive', { '.claude/skills-archive/notes/keys.txt': SECRET });
    succeeds(project, 'skills', 'restore', 'notes');
    expect(seenByGit(project)).toEqual([skill('notes'), 'skills-archive/\n']);
  });

  test('stays ignored when a fix moves it', () => {
    const project = repository({
      '.gitignore': '/observability/snapshots/\n',
      'observability/snapshots/2020-01-01-snapshot.md': SECRET,
      'observability/snapshots/2026-06-29-snapshot.md': 'Healthy',
    });
    const { plan } = succeeds(project, 'fix', '--only', 'old-snapshot');
    expect(plan.map(({ op }) => op)).toEqual(['move', 'create']);
    succeeds(project, 'fix', '--only', 'old-snapshot', '--execute');
    expect(project.read('observability/archive/2020-01-01-snapshot.md')).toBe(SECRET);
    expect(seenByGit(project).join()).not.toContain(SECRET);
  });

  test('of a log gets an archive of its own, and no commit or index tells of it', () => {
    const files = fragments(
      closed('2026-01-02', 'The queue was full'),
      closed('2026-01-03', `The ${SECRET} key leaked`),
    );
    const project = repository({
      ...files,
      'reflections/active/2026-01-04-open.md': `${entry('2026-01-04', `Another ${SECRET} key expires in spring`)}\n`,
      'reflections/active/2026-01-05-open.md': `${entry('2026-01-05', 'The nightly build needs more memory')}\n`,
      '.gitignore': `${LOG}\n*-e1.md\n*-04-open.md\n`,
      'HARNESS.md': harness(rule('Reflection log archival of promoted entries', FIXING)),
    });
    succeeds(project, 'run', '--execute');
    succeeds(project, 'reflections', 'consolidate', '--execute');
    expect(project.git('show', 'HEAD:reflections/archive/2026.md')).toContain('The queue was full');
    expect(project.read('reflections/archive/2026.private.md')).toContain(SECRET);
    expect(project.git('log', '-p')).not.toMatch(/walnut|2026-01-03|\.private/);
    expect(seenByGit(project).join()).not.toContain(SECRET);
    expect(seenByGit(project).join()).toContain('- The nightly build needs more memory');
    expect(datesOf(project, '--all', '--include-archived')).toHaveLength(4);
  });

  test("of a log stays private when an undo leaves a later run's lines in the archive", () => {
    const project = repository({ '.gitignore': 'active/\n' });
    const [first] = ['2026-01-02', '2026-01-03'].map((date) => {
      project.write({ [`reflections/active/${date}-a.md`]: closed(date, `${SECRET} ${date}`) });
      return succeeds(project, 'reflections', 'archive', '--execute').runId;
    });
    succeeds(project, 'undo', first);
    expect(project.read('reflections/archive/2026.private.md')).toContain(`${SECRET} 2026-01-03`);
    expect(seenByGit(project)).toEqual(['active/\n']);
  });

  test('of a log is promoted only in words that its owner gives, and is in no plan that git would see', () => {
    const text = log(entry('2026-01-02', 'It broke', { Proposal: `Ask ${SECRET}` }), closed('2026-01-03', SECRET));
    const project = repository({ '.gitignore': `${LOG}\n`, [LOG]: text, 'AGENTS.md': '## GOTCHAS\n' });
    expect(project.json('reflections', 'promote', '2026-01-02').error.code).toBe('would-expose');
    expect(project.json('reflections', 'archive', '--save-plan', 'plan.json').error.code).toBe('would-expose');
    succeeds(project, 'reflections', 'promote', '2026-01-02', '--lesson', 'Ask first');
    succeeds(project, 'reflections', 'archive', '--save-plan', '../plan.json');
    succeeds(project, 'apply', '../plan.json');
    expect(seenByGit(project)).toEqual([`${LOG}\n`, '## GOTCHAS\n\n- Ask first\n']);
  });

  test("of Twining's board stays out of git, or stays on the board if git tracks the archive", () => {
    const board = {
      ...filesBackend({ posts: ['a', 'b'].map((id) => post(id, { summary: SECRET })) }),
      '.gitignore': `${BOARD}\n`,
    };
    const project = repository(board);
    succeeds(project, 'store', 'housekeeping', '--execute');
    expect([project.read(ARCHIVE), seenByGit(project).join()].map((text) => text.includes(SECRET))).toEqual([
      true,
      false,
    ]);
    const tracked = repository({ ...board, [ARCHIVE]: '' });
    expect(tracked.json('store', 'housekeeping', '--execute', ...NOW).error.code).toBe('would-expose');
  });

  const withSession = (files: Files) =>
    addSession(repository(harnessFiles('shop', { '.gitignore': '/.crewhaus/sessions\n', ...files })), '1', DAY, SECRET);

  test.each(['out', 'docs'])('stays ignored in an export to %s', (folder) => {
    const project = withSession({ 'docs/guide.md': 'A guide' });
    succeeds(project, 'retention', 'export', folder);
    expect(project.read(`${folder}/sessions/${idOf('1')}.json`)).toBe(SECRET);
    expect([SECRET, 'A guide'].map((text) => seenByGit(project).includes(text))).toEqual([false, true]);
  });

  test('stays ignored when a retired harness is restored in another repository', () => {
    const project = withSession({ '.crewhaus/prompts/tone.md': 'Be brief' });
    succeeds(project, 'retire', '--archive', 'old', '--execute');
    const other = repository({});
    succeeds(other, 'retire', '--restore', project.path('old'), '--execute');
    expect(other.read(`.crewhaus/sessions/${idOf('1')}.json`)).toBe(SECRET);
    expect([SECRET, 'Be brief'].map((text) => seenByGit(other).includes(text))).toEqual([false, true]);
  });

  test('stays ignored in a state folder and among extracted originals', async () => {
    const project = repository({ '.gitignore': '/keys\n', keys: SECRET, 'state/README': 'Ours' });
    project.env.HARNESS_GC_STATE = project.path('state');
    await execute(project, remove('keys'));
    succeeds(project, 'undo', '--to', 'found');
    expect(project.read('found/keys')).toBe(SECRET);
    expect(seenByGit(project)).not.toContain(SECRET);
  });
});

describe.skipIf(IS_WINDOWS)('a mode', () => {
  test.each([
    ['644', '755', '644'],
    ['640', '755', '640'],
    ['600', '755', '600'],
    ['644', '750', '640'],
    ['644', '700', '600'],
  ])('of %s in a folder of %s leaves the archive with %s, until an undo', (file, folder, expected) => {
    const [fragment, archive] = ['reflections/active/2026-01-02-a.md', 'reflections/archive/2026.md'];
    const project = new Project({
      [fragment]: closed('2026-01-02', SECRET),
      [archive]: log(promoted('2026-01-01', 'x')),
    });
    const modes = { [fragment]: file, 'reflections/active': folder, [archive]: '644', 'reflections/archive': '755' };
    for (const [path, mode] of Object.entries(modes)) fs.chmodSync(project.path(path), mode);
    succeeds(project, 'reflections', 'archive', '--execute');
    expect([modeOf(project, archive), project.read(archive)]).toEqual([expected, expect.stringContaining(SECRET)]);
    succeeds(project, 'undo');
    expect([modeOf(project, archive), modeOf(project, fragment)]).toEqual(['644', file]);
  });

  test('that a run has narrowed stays so in a log that has grown since', async () => {
    const project = new Project({ log: 'a\n' });
    fs.chmodSync(project.path('log'), 0o644);
    await execute(project, append('log', 'b\n'), chmod('log', 0o600));
    fs.appendFileSync(project.path('log'), SECRET);
    succeeds(project, 'undo');
    expect([project.read('log'), modeOf(project, 'log')]).toEqual([`a\n${SECRET}`, '600']);
  });

  test.each([
    ['755', '700'],
    ['700', '755'],
  ])('of a folder that is left behind goes to what moves, if the new folder has %s', async (folder, expected) => {
    const project = new Project({ 'from/it/a': SECRET, 'to/b': '' });
    for (const [path, mode] of Object.entries({ from: '700', 'from/it': '755', to: folder }))
      fs.chmodSync(project.path(path), mode);
    await execute(project, move('from/it', 'to/it'));
    expect(modeOf(project, 'to/it')).toBe(expected);
  });

  test.skipIf(process.getuid?.() !== 0)('opens a copy to no other group', async () => {
    const project = new Project({ a: SECRET });
    fs.chmodSync(project.path('a'), 0o640);
    fs.chownSync(project.path('a'), 0, 4321);
    await execute(project, copy('a', 'b'));
    expect(modeOf(project, 'b')).toBe('600');
  });
});

describe.skipIf(spawnSync('setfacl', ['--version']).status !== 0)('an access list', () => {
  const listOf = ({ root }: Project, path: string) =>
    execFileSync('getfacl', ['-cnp', join(root, path)], { encoding: 'utf8' });
  const setList = ({ root }: Project, path: string, entries: string) =>
    execFileSync('setfacl', ['-m', entries, join(root, path)]);

  test('goes with a file that is edited, copied or moved, and comes back with an undo', async () => {
    const project = new Project({ edited: 'a', copied: 'b', removed: 'c', 'moved/file': 'd' });
    const paths = ['edited', 'copied', 'removed', 'moved', 'moved/file'];
    for (const [at, path] of paths.entries()) setList(project, path, `u:${2000 + at}:rwx,g::-,o::-`);
    const lists = paths.map((path) => listOf(project, path));
    await execute(
      project,
      edit('edited', 0, 'a', 'A'),
      copy('copied', 'copy'),
      remove('removed'),
      move('moved', 'there'),
    );
    expect(['edited', 'copy', 'there', 'there/file'].map((path) => listOf(project, path))).toEqual(
      lists.toSpliced(2, 1),
    );
    succeeds(project, 'undo');
    expect(paths.map((path) => listOf(project, path))).toEqual(lists);
  });

  test('on one of hundreds of removed files comes back with an undo', async () => {
    const paths = Array.from({ length: 520 }, (_, at) => `many/${at}`);
    const project = new Project(Object.fromEntries(paths.map((path) => [path, path])));
    setList(project, 'many/407', 'u:2000:rw');
    const lists = () => ['many/406', 'many/407'].map((path) => listOf(project, path));
    const before = lists();
    await execute(project, ...paths.map((path) => remove(path)));
    succeeds(project, 'undo');
    expect(lists()).toEqual(before);
    expect(paths.map((path) => fs.readFileSync(project.path(path), 'utf8'))).toEqual(paths);
  });

  test('that a folder hands down does not reach a file that had none', async () => {
    const project = new Project({ 'shared/mine': 'a' });
    fs.chmodSync(project.path('shared/mine'), 0o640);
    setList(project, 'shared', 'd:u:2000:rw');
    await execute(project, edit('shared/mine', 0, 'a', 'A'));
    expect(listOf(project, 'shared/mine')).toBe('user::rw-\ngroup::r--\nother::---\n\n');
  });

  test('on a log leaves its archive to the owner', () => {
    const project = new Project({ [LOG]: log(closed('2026-01-02', SECRET)) });
    setList(project, LOG, 'u:2000:-');
    succeeds(project, 'reflections', 'archive', '--execute');
    expect(modeOf(project, 'reflections/archive/2026.md')).toBe('600');
  });
});

test.each([
  [`${LOG} filter=seal\n`, 'would-expose'],
  [`${LOG} filter=seal\nreflections/** filter=seal\n`, undefined],
  [`${LOG} filter=lfs\n`, undefined],
])('archiving a log under the attributes %j is refused with %s', (attributes, code) => {
  const project = repository({ '.gitattributes': attributes, [LOG]: log(closed('2026-01-05', SECRET)) });
  const { error } = project.json('reflections', 'archive', '--execute', ...NOW);
  expect([error?.code, project.read(LOG).includes(SECRET)]).toEqual([code, code !== undefined]);
});
