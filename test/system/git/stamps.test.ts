import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Recording, recorded } from '../../../src/core/recording.ts';
import { openRepository } from '../../../src/system/git/repository.ts';
import { groupsThatHold } from '../../../src/system/git/stamps/groups.ts';
import { type Answered, GitStamper, groupsOf } from '../../../src/system/git/stamps/take.ts';
import { listWorkingFiles } from '../../../src/system/git/working-files.ts';
import { settle } from '../../support/kept.ts';
import { type Project, repository } from '../../support/project.ts';
import { randomFrom } from '../../support/random.ts';

type Change = (project: Project) => unknown;

const mkdir = (project: Project, folder: string) => fs.mkdirSync(project.path(folder), { recursive: true });

function garden() {
  const project = repository({
    'src/beds/rose.ts': '',
    'compost/heap/kept.txt': '',
    '../home/more.cfg': '',
    '../home/own-rules': '',
  });
  project.commit('Ignore', { '.gitignore': 'compost/\n*.log\nCLAUDE.local.md\n' });
  project.git('branch', 'side', 'HEAD~1');
  project.write({ 'logs/old/a.log': '', 'shed/.gitignore': '*\n', 'shed/spade': '', 'CLAUDE.local.md': '' });
  project.write({ '../home/.gitconfig': '[includeIf "gitdir:/"]\npath = more.cfg\n[include]\npath = ~/later.cfg\n' });
  mkdir(project, 'empty/inner/most');
  return project;
}

/** Asks git what a check does, by the topic of each question. `meanwhile` happens before the stamps are taken. */
async function askGit(project: Project, folder = '', meanwhile?: Change) {
  await settle();
  const [recording, stamper] = [new Recording(), new GitStamper(project.env)];
  const root = await recorded(recording, async () => {
    const opened = await openRepository(project.path(folder), project.env);
    if (typeof opened === 'string') throw new Error(opened);
    const { git } = opened;
    await Promise.all([
      listWorkingFiles(git, ['CLAUDE.local.md']),
      git.run(['for-each-ref', '--format=%(HEAD)%(refname)']),
      ...['MERGE_HEAD', 'side^{commit}'].map((name) => git.idOf(name)),
    ]);
    return git.folder;
  });
  await meanwhile?.(project);
  const answered = [...recording.answers].map(([question, answer]): Answered => [JSON.parse(question), answer]);
  const stamps = await stamper.take(
    root,
    answered.flatMap((one) => groupsOf(root, one) ?? []),
    answered,
  );
  const topicOf = ([{ args }]: Answered) =>
    args[0] === 'rev-parse' ? args.at(-1) : args.includes('--') ? 'ls-files of some' : args[0];
  return {
    answers: new Map(answered.map((one) => [topicOf(one), one[1].reply.whole])),
    /** The topics for which git need not be asked now. */
    spared() {
      const held = groupsThatHold(stamps, project.env);
      return answered.filter((one) => groupsOf(root, one)?.every((name) => held.has(name))).map(topicOf);
    },
  };
}

type Asked = Awaited<ReturnType<typeof askGit>>;

function changedTopics(before: Asked, after: Asked) {
  return [...before.answers].flatMap(([topic, whole]) => (after.answers.get(topic) === whole ? [] : [topic]));
}

const CHANGES: Record<string, Change> = {
  'a file in a deep folder': (project) => project.write({ 'src/beds/tulip.ts': '' }),
  'a file in an empty folder': (project) => project.write({ 'empty/inner/most/seed': '' }),
  'a file beside ignored ones': (project) => project.write({ 'logs/old/note.md': '' }),
  'a tracked file that goes from an ignored folder': (project) =>
    fs.rmSync(project.path('compost/heap/kept.txt'), { force: true }),
  'an edit of .gitignore': (project) => project.write({ '.gitignore': 'compost/\n' }),
  'an edit of a .gitignore that ignores itself': (project) => project.write({ 'shed/.gitignore': '.gitignore\n' }),
  'a staged file': (project) => project.write({ '.gitignore': '' }).git('add', '-f', 'shed/spade'),
  'a commit': (project) => project.git('commit', '-q', '--allow-empty', '-m', 'Water'),
  'a switch of branch': (project) => project.git('symbolic-ref', 'HEAD', 'refs/heads/side'),
  'a ref that is written in place': (project) =>
    project.write({ '.git/refs/heads/side': `${project.git('rev-parse', 'HEAD')}\n` }),
  'a tag that hides a branch': (project) => project.git('tag', '-f', 'side', 'HEAD'),
  'a branch in a folder': (project) => project.git('branch', '-f', 'deep/er/one'),
  'a merge that begins': (project) => project.write({ '.git/MERGE_HEAD': `${project.git('rev-parse', 'HEAD')}\n` }),
  'a history that is cut': (project) => project.write({ '.git/shallow': `${project.git('rev-parse', 'HEAD')}\n` }),
  'a setting': (project) => project.git('config', 'core.ignoreCase', 'true'),
  'new settings of the user': (project) => project.write({ '../home/.config/git/config': '[a]\nb = c\n' }),
  'an included file': (project) => project.write({ '../home/more.cfg': '[core]\nexcludesFile = ~/own-rules\n' }),
  'an included file that was not there': (project) => project.write({ '../home/later.cfg': '[a]\nb = d\n' }),
  'a variable': (project) =>
    Object.assign(project.env, { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b', GIT_CONFIG_VALUE_0: 'e' }),
};

const HIDING: Record<string, Change> = {
  "the repository's own rules": (project) => project.write({ '.git/info/exclude': 'weed\n' }),
  "the user's rules": (project) => project.write({ '../home/.config/git/ignore': 'weed\n' }),
  'the rules that a setting names': (project) => project.write({ '../home/own-rules': 'weed\n' }),
};

describe.skipIf(process.platform === 'win32')('the stamps of what git reads', () => {
  async function expectSeen(project: Project, change: Change, folder = '') {
    const before = await askGit(project, folder);
    expect(before.spared()).toEqual([...before.answers.keys()]);
    change(project);
    const spared = before.spared();
    const changed = changedTopics(before, await askGit(project, folder));
    expect([changed.length > 0, changed.filter((topic) => spared.includes(topic))]).toEqual([true, []]);
  }

  test.each(Object.keys(CHANGES))('show %s', (name) => expectSeen(garden(), CHANGES[name]));

  test.each(Object.keys(HIDING))('show an edit of %s', (name) => {
    const project = garden().write({ weed: '' });
    if (name.includes('setting')) CHANGES['an included file'](project);
    return expectSeen(project, HIDING[name]);
  });

  test('show a packed ref that goes, a repository that begins in a folder, and another git', async () => {
    const project = garden();
    project.git('pack-refs', '--all');
    await expectSeen(project, () => project.git('branch', '-D', 'side'));
    await expectSeen(project, () => project.git('init', '-q', 'src'), 'src/beds');

    const other = garden();
    const { PATH } = other.env;
    other.write({ '../bin/.keep': '' }).env.PATH = join(other.sandbox, 'bin') + delimiter + PATH;
    const wrapper = `#!/bin/sh\nPATH='${PATH}' exec git -c a.b=f "$@"\n`;
    await expectSeen(other, () => fs.writeFileSync(join(other.sandbox, 'bin/git'), wrapper, { mode: 0o755 }));
  });

  test('show a commit and a staged file in a linked worktree', async () => {
    const project = garden();
    project.git('worktree', 'add', '-q', '../annex', 'side');
    const inAnnex = (...args: string[]) => project.git('-C', '../annex', ...args);
    await expectSeen(project, () => inAnnex('commit', '-q', '--allow-empty', '-m', 'Dig'), '../annex');
    await expectSeen(project, () => inAnnex('rm', '-q', '--cached', 'src/beds/rose.ts'), '../annex');
  });

  test('outlast an edit, work in an ignored folder, and for the most part a commit', async () => {
    const project = garden().write({ 'compost/new/a': '' });
    const asked = await askGit(project);
    project.write({ 'src/beds/rose.ts': 'red\n', 'compost/new/b': '' });
    expect(asked.spared()).toEqual([...asked.answers.keys()]);
    project.git('commit', '-qam', 'Paint');
    expect(asked.spared().sort()).toEqual(['MERGE_HEAD', 'config', 'side^{commit}']);
  });

  test.each<[string, Change, Change]>([
    ['ls-files', () => {}, CHANGES['a file in a deep folder']],
    ['MERGE_HEAD', CHANGES['a merge that begins'], (project) => project.write({ '.git/MERGE_HEAD': null })],
    ['config', () => {}, (project) => project.write({ '../home/.gitconfig': null })],
  ])('do not vouch for an answer on %s that was outdated before they were taken', async (topic, prepare, change) => {
    const project = garden();
    prepare(project);
    const asked = await askGit(project, '', () => Promise.all([change(project), settle()]));
    expect(asked.spared()).not.toContain(topic);
  });

  test.each<[string, Change]>([
    ['a repository inside', (project) => project.git('init', '-q', 'empty/inner')],
    ['a sparse checkout', (project) => project.git('config', 'core.sparseCheckout', 'true')],
    ['settings by branch', (project) => project.git('config', 'includeIf.onbranch:side.path', 'side.cfg')],
    ['a folder with the name of an instruction file', (project) => mkdir(project, 'src/CLAUDE.local.md')],
    ['folders whose times stand still', (project) => fs.utimesSync(project.path('.git'), 1, 1)],
  ])('leave the list of files to git with %s', async (_, change) => {
    const project = garden();
    change(project);
    expect((await askGit(project)).spared()).not.toContain('ls-files');
  });

  test.each([1, 2, 3])('seed %i: an answer that is spared is the one that git gives', async (seed) => {
    const pick = randomFrom(seed);
    const place = () =>
      pick(['', 'src/', 'src/beds/', 'empty/inner/', 'logs/old/', 'shed/', 'compost/heap/', 'new/er/']);
    const changes: Record<string, Change> = {
      ...CHANGES,
      ...HIDING,
      pack: (project) => project.git('pack-refs', '--all'),
      stage: (project) => project.git('add', '-A'),
      conclude: (project) => fs.rmSync(project.path('.git/MERGE_HEAD'), { force: true }),
    };
    const inTree: Record<string, Change> = {
      file: (project) => project.write({ [place() + pick(['weed', 'b.log', 'CLAUDE.local.md'])]: '' }),
      folder: (project) => mkdir(project, `${place()}plot`),
      rules: (project) => project.write({ [`${place()}.gitignore`]: pick(['*', 'weed', '!*.log', 'plot/', '']) }),
      clear: (project) => fs.rmSync(project.path(place() + pick(['weed', 'plot'])), { force: true, recursive: true }),
    };
    const project = garden();
    const done: string[] = [];
    let [before, spares] = [await askGit(project), 0];
    for (let step = 0; step < 20; step++) {
      const [name, change] = pick(Object.entries(pick([changes, inTree])));
      done.push(name);
      change(project);
      const [spared, after] = [before.spared(), await askGit(project)];
      expect(
        changedTopics(before, after).filter((topic) => spared.includes(topic)),
        done.join(', '),
      ).toEqual([]);
      [before, spares] = [after, spares + spared.length];
    }
    expect(spares).toBeGreaterThan(30);
  });
});
