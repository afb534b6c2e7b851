import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { runsBehindReports, settle } from '../support/kept.ts';
import { CHECKOUT, json, type Project, repository, source } from '../support/project.ts';
import { randomFrom } from '../support/random.ts';

const FILES = ['src/oak.ts', 'src/elm.ts', 'lib/oak.ts', 'lib/ash.ts', 'docs/guide.md', 'local/notes.md'];
const PAGES = ['CLAUDE.md', 'AGENTS.md', 'CLAUDE.local.md', '.claude/rules/trees.md', 'docs/guide.md'];
const NAMES = ['plantTree', 'plantBush', 'pruneTree'];
const LINES = [
  ...FILES.flatMap((file) => [`The work is done in \`${file}\`.`, `See [this](/${file}).`, `@${file}`]),
  ...NAMES.flatMap((name) => [`Call \`${name}()\` first.`, `Run \`npm run ${name}\`.`]),
];
const POLICIES = [{}, { ignore: ['AGENTS.md'] }, { severity: { 'stale-path': 'warning' } }];
const STEPS = 12;

type Pick = ReturnType<typeof randomFrom>;

const page = (pick: Pick) => `${[1, 2, 3, 4].map(() => pick(LINES)).join('\n\n')}\n`;
const code = (file: string, name: string) => `export function ${name}() {}\n${source(file)}`;
const present = (project: Project) => [...FILES, ...PAGES].filter((file) => fs.existsSync(project.path(file)));

const CHANGES: Record<string, (project: Project, pick: Pick) => unknown> = {
  rewrite: (project, pick) => project.write({ [pick(PAGES)]: page(pick) }),
  edit: (project, pick) => project.write({ [pick(FILES)]: code('edited', pick(NAMES)) }),
  scripts: (project, pick) => project.write({ 'package.json': json({ scripts: { [pick(NAMES)]: 'true' } }) }),
  remove: (project, pick) => project.write({ [pick(present(project))]: null }),
  rename(project, pick) {
    const from = pick(present(project));
    const bytes = project.bytes(from);
    project.write({ [from]: null }).write({ [pick(FILES)]: bytes });
  },
  stage: (project) => project.git('add', '-A'),
  commit: (project) => project.commit('Work'),
  amend: (project, pick) => project.git('commit', '-q', '--amend', '--allow-empty', '-m', pick(NAMES)),
  checkout: (project, pick) => project.git('checkout', '-qf', pick(['main', 'side'])),
  merge(project, pick) {
    project.commit('Before the merge');
    project.git('merge', '-q', '--no-edit', '-s', 'ours', pick(['main', 'side']));
  },
  policy: (project, pick) => project.write({ 'harness-gc.json': json({ version: 1, ...pick(POLICIES) }) }),
  ignore: (project, pick) => project.write({ '.git/info/exclude': `${pick(['', 'lib', 'AGENTS.md', '.claude'])}\n` }),
  ignoreAsUser: (project, pick) => project.write({ '../home/.config/git/ignore': `${pick(['', 'drafts', 'docs'])}\n` }),
  draft: (project, pick) => project.write({ [`drafts/${pick(['', 'old/'])}AGENTS.md`]: page(pick) }),
  pack: (project) => project.git('pack-refs', '--all'),
  configure: (project, pick) =>
    Object.assign(project.env, { XDG_CONFIG_HOME: join(project.home, pick(['.config', 'elsewhere'])) }),
};

test.each([1, 2, 3])('seed %i: whatever changes, a warm check gives what a cold one does', async (seed) => {
  // The cache is part of the build only.
  const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);
  const pick = randomFrom(seed);
  const project = repository({
    ...Object.fromEntries(FILES.map((file) => [file, code(file, pick(NAMES))])),
    ...Object.fromEntries(PAGES.map((file) => [file, page(pick)])),
    'package.json': json({ scripts: { plantTree: 'true' } }),
    '.gitignore': 'local/\nCLAUDE.local.md\n',
  });
  project.commit('Second');
  project.git('switch', '-qc', 'side');
  fs.mkdirSync(project.path('drafts/old'), { recursive: true });
  const scopes = [{ all: true }, pick([{ since: 'main' }, { since: 'main~1' }])];
  const answer = (scope: object, state: string) =>
    check({ cwd: project.root, env: { ...project.env, HARNESS_GC_STATE: state }, ...scope }).catch(String);
  const [done, seen]: [string[], Set<string>] = [[], new Set()];

  for (let step = 0; step < STEPS; step++) {
    done.push(pick(Object.keys(CHANGES)));
    CHANGES[done[step]](project, pick);
    await settle();
    for (const [at, scope] of scopes.entries()) {
      const cold = await answer(scope, join(project.sandbox, `cold-${step}-${at}`));
      expect(await answer(scope, project.state), done.join(' ')).toEqual(cold);
      // What the next step finds in the cache must be an entry that is in use.
      const before = runsBehindReports(project);
      expect([await answer(scope, project.state), runsBehindReports(project)]).toEqual([cold, before]);
      seen.add(JSON.stringify(cold));
    }
  }
  expect([runsBehindReports(project).length, seen.size > STEPS / 2]).toEqual([scopes.length, true]);
});
