import { expect, test } from 'vitest';
import { staleCommand } from '../../../src/claims/checks/stale-command.ts';
import { type Commit, findingsAfter, gradesOf } from '../../support/claims.ts';

const scripts = (scripts: object, path = 'package.json') => ({ [path]: JSON.stringify({ scripts }) });
const run = (...commands: string[]) => commands.map((command) => `Run \`${command}\`.`).join('\n\n');

// `@` stands for the task's name, in the path or the content.
// biome-ignore format: it is a table
test.each([
  ['cargo @ --all', '.cargo/config.toml', '[alias]\n@ = "@"', 'warning'],
  ['cargo make @', 'Makefile.toml', '[tasks.@]\ncommand = "@"', 'warning'],
  ['composer run-script @', 'composer.json', '{"scripts":{"@":["php @"]}}', 'error'],
  ['ddev composer @', 'app/composer.json', '{"scripts":{"@":"php @"}}', 'error'],
  ['ddev @ now', '.ddev/commands/web/tool', '#!/bin/sh\n## Usage: @ [when]\n', 'error'],
  ['deno task -q @', 'deno.jsonc', '// Tasks\n{"tasks":{"@":{"command":"echo @"}}}', 'error'],
  ['./gradlew clean :app:@', 'app/build.gradle.kts', 'tasks.register<Copy>("@") {}', 'warning'],
  ['gradle @', 'build.gradle', 'task @(type: Zip) {}', 'warning'],
  ['hatch run docs:@', 'pyproject.toml', '[tool.hatch.envs.docs.scripts]\n@ = "echo @"', 'warning'],
  ['mise run @', 'mise.toml', '[tasks.@]\nrun = "echo @"', 'error'],
  ['mise @', '.mise/tasks/@.sh', 'echo', 'error'],
  ['mix @', 'mix.exs', '  defp aliases do\n    [\n      @: ["run @"]\n    ]\n  end\n', 'warning'],
  ['moon run api:@', 'api/moon.yml', 'tasks:\n  @:\n    command: echo @\n', 'error'],
  ['uv run nox -s @', 'noxfile.py', '@nox.session(python="3")\ndef @(session):\n    pass\n', 'error'],
  ['pnpm nx run web:@', 'web/project.json', '{"targets":{"@":{"command":"echo @"}}}', 'warning'],
  ['pdm run @', 'pyproject.toml', '[tool.pdm.scripts]\n@ = "echo @"', 'warning'],
  ['pixi run -e dev @', 'pixi.toml', '[feature.dev.tasks]\n@ = "echo @"', 'warning'],
  ['poetry run poe @', 'pyproject.toml', '[tool.poe.tasks]\n@.shell = "echo @"', 'warning'],
  ['uv run @ --fast', 'pyproject.toml', '[project.scripts]\n@ = "app:@"', 'warning'],
  ['bundle exec rake @', 'Rakefile', 'task :@ do\nend\n', 'warning'],
  ['tox -e py312,@', 'tox.ini', '[testenv:@]\ncommands = echo\n', 'warning'],
  ['npx turbo run @', 'turbo.json', '{"tasks":{"web#@":{}}}', 'error'],
  ['swift run @ --help', 'Package.swift', '.executable(name: "@", targets: ["CLI"]),', 'warning'],
  ['zig build -Dfast @', 'build.zig', '_ = b.step("@", "Do it");', 'error'],
  ['npm run @', 'site/package.json', '{"scripts":{"@":"echo @"}}', 'error'],
])('`%s` is stale once its task has left %s', async (command, path, content, severity) => {
  const named = (text: string, name: string) => text.replace(/@(?!nox)/g, name);
  const files = (name: string) => ({ [named(path, name)]: named(content, name) });
  const text = run(...['harvest', 'plough', 'stranger'].map((name) => named(command, name)));
  const history = [files('harvest'), { [named(path, 'harvest')]: null, ...files('plough') }];
  expect(await gradesOf(staleCommand, history, text)).toEqual([`${severity} harvest`]);
});

const SEED = scripts({ seed: 'node tools/seed.js' });
const MISE = { 'mise.toml': '[tasks]\nqa = "check"' };
const INCLUDED = { 'mise.toml': '[task_config]\nincludes = ["jobs/*.toml"]', 'jobs/ci.toml': 'qa = "check"' };
const NOX = '@nox.session\ndef qa(session):\n    pass\n';
const edits = Array.from({ length: 70 }, (_, at) => scripts({ seed: 'wipe', fill: 'load', n: `${at}` }));
const rake = (space: string) => ({ 'lib/a.rake': `namespace :${space} do\n  task fill: :env do\n  end\nend\n` });

// biome-ignore format: it is a table
test.each<[string, string, Commit[], string[]]>([
  ['a task was renamed', 'composer qa', [scripts({ qa: 'phpstan' }, 'composer.json'), scripts({ audit2: 'phpstan' }, 'composer.json')], ['error qa -> audit2 (safe)']],
  ['a task changed its namespace', 'bin/rails db:fill', [rake('db'), rake('data')], ['warning db:fill']],
  ['a task moved to another file', 'rake db:fill', [rake('db'), { 'lib/a.rake': null, Rakefile: rake('db')['lib/a.rake'] }], []],
  ['a task moved to an included file', 'mise run qa', [MISE, INCLUDED], []],
  ['an included file lost it', 'mise run qa', [INCLUDED, { 'jobs/ci.toml': '' }], ['error qa']],
  ['a task moved to a file that we do not read', 'nox -s qa', [{ 'noxfile.py': NOX }, { 'noxfile.py': 'import ci', 'ci.py': NOX }], []],
  ['a plugin took over', './gradlew detekt', [{ 'build.gradle': 'task detekt {}' }, { 'build.gradle': 'plugins { id "io.detekt" }' }], []],
  ['its manifest is broken', 'composer qa', [scripts({ qa: 'phpstan' }, 'composer.json'), { 'composer.json': '{"scripts":{"qa" 1' }], []],
  ['the name meant another command long ago', 'npm run seed', [scripts({ seed: 'load' }), ...edits, scripts({ reset: 'wipe', fill: 'load' })], ['error seed -> fill (review)']],
  ['the last of many workspaces lost it', 'pnpm -r seed', [Object.assign({}, ...[...'abcdef'].map((name) => scripts(name === 'f' ? { seed: 'x' } : {}, `${name}/package.json`))), scripts({}, 'f/package.json')], ['error seed']],
  ['it was spelt anew and changed', 'npm run type-check', [scripts({ 'type-check': 'tsc' }), scripts({ typecheck: 'tsgo' })], ['error type-check -> typecheck (review)']],
  ['only a like name came', 'npm run push:all', [scripts({ 'push:all': 'ship all' }), scripts({ 'push:some': 'ship some' })], ['error push:all -> push:some']],
  ['a dependency has the lost name', 'npm run debug', [scripts({ debug: 'x' }), { 'package.json': '{"dependencies":{"debug":"4"}}' }], ['error debug']],
  ['just took over from make', 'make lint', [{ Makefile: 'lint:\n\truff\n' }, { Makefile: null, justfile: 'lint:\n  ruff .\n' }], ['error make lint -> just lint (review)']],
  ['its manifest has CRLF and a BOM', 'tox -e qa', [{ 'tox.ini': '\ufeff[testenv:qa]\r\n' }, { 'tox.ini': '' }], ['warning qa']],
  ['a list of targets was appended to', 'make oats', [{ Makefile: 'CROPS = rye\nCROPS += oats\n$(CROPS):\n\tsow $@\n' }], []],
  ['a list of targets lost an appended one', 'make oats', [{ Makefile: 'CROPS = rye\nCROPS += oats\n$(CROPS):\n' }, { Makefile: 'CROPS = rye\n$(CROPS):\n' }], ['error oats']],
  ['a condition names the target', 'make rye', [{ Makefile: 'ifdef DRY\n  CROP = rye\nelse\n  CROP = rice\nendif\n$(CROP):\n' }], []],
  ['a condition names a part of the target', 'make sow-rice', [{ Makefile: 'ifdef DRY\nCROP = rye\nelse\nCROP = rice\nendif\nsow-$(CROP):\n' }], []],
  ['a list of targets is partly computed', 'make oats', [{ Makefile: 'CROPS = rye\nCROPS += $(shell ls fields)\n$(CROPS):\n' }], []],
  ['no list has the target', 'make oats', [{ Makefile: 'CROPS = rye\nCROPS += rice\n$(CROPS):\n' }], ['warning oats']],
  ['npm has the script by itself', 'npm run env', [scripts({})], []],
  ['the name is in capitals', 'make GOAL', [{ Makefile: 'all:\n' }], []],
  ['the name is the word for any task', 'just recipe', [{ justfile: 'all:\n' }], []],
  ['a slash joins two scripts', 'npm run sow/reap', [scripts({ sow: '1', reap: '2' })], []],
  ['a slash leads to another justfile', 'just field/sow', [{ justfile: 'all:\n', 'field/justfile': 'sow:\n' }], []],
  ['a script with a slash was removed', 'npm run sow/all', [scripts({ 'sow/all': '1' }), scripts({})], ['error sow/all']],
  ['the name has a typo', 'npm run biuld', [scripts({ build: 'x' })], ['warning biuld -> build']],
  ['a usual script never was there', 'yarn dev', [scripts({})], ['warning dev']],
  ['a binary may have the name', 'yarn knex', [scripts({})], ['info knex']],
  ['its script is there', 'npm run seed', [{ ...SEED, 'tools/seed.js': '1' }], []],
  ['its script is gone', 'npm run seed', [{ ...SEED, 'tools/seed.js': '1' }, { 'tools/seed.js': null }], ['error seed']],
  ['its script is now built', 'npm run seed', [{ ...SEED, 'tools/seed.js': '1' }, { 'tools/seed.js': null, '.gitignore': 'tools/' }], []],
  ['its script never was committed', 'npm run seed', [SEED], []],
  ["a target's script is gone", 'make seed', [{ Makefile: 'seed: db\n\t@./seed.sh\n', 'seed.sh': '1' }, { 'seed.sh': null }], ['error seed']],
  ['the submodules went', 'git submodule update --init', [{ '.gitmodules': '' }, { '.gitmodules': null }], ['warning git submodule update']],
  ['there never were submodules', 'git submodule update --init', [{ 'a.txt': '' }], []],
  ['the needed file moved', 'docker compose up', [{ 'docker-compose.yml': '' }, { 'docker-compose.yml': null, 'compose.yaml': '' }], []],
  ['another package manager took over', 'yarn install', [{ 'yarn.lock': '' }, { 'yarn.lock': null, 'bun.lock': '' }], ['warning yarn install']],
  ['only the lock file went', 'yarn install', [{ 'yarn.lock': '' }, { 'yarn.lock': null }], []],
])('%s', async (_, command, history, expected) => {
  expect(await gradesOf(staleCommand, history, run(command))).toEqual(expected);
});

test("a nested package's lost script names that manifest and the commit", async () => {
  const first = { 'CLAUDE.md': run('npm run e2e'), ...scripts({}), ...scripts({ e2e: 'x' }, 'ui/package.json') };
  expect(await findingsAfter(staleCommand, [first, scripts({}, 'ui/package.json')])).toMatchObject([
    { message: 'ui/package.json has no script "e2e"', evidence: [{ commit: { subject: 'Change 1' } }] },
  ]);
});

test('a command in a comment counts only where history shows the task', async () => {
  const text = '```sh\nnpm run a  # or npm run b\nnpm run a  # or npm run c\n```';
  expect(await gradesOf(staleCommand, [scripts({ a: '1', b: '2' }), scripts({ a: '1' })], text)).toEqual(['error b']);
});

test.each([
  ['Check with `npm run verify`, `go vet` or `mix test`.', {}, 'info'],
  ['Prüfe mit `cargo check` oder `npm run verify`.', {}, 'info'],
  ['Run `npm run verify` and `cargo check`.', { 'Cargo.toml': '' }, 'warning'],
  ['Run `npm run verify` or `yarn install`.', {}, 'warning'],
  ['Run `npm run verify`. The old port used `cargo check`.', {}, 'warning'],
])('a command among those of other ecosystems: %s', async (text, beside, severity) => {
  expect(await gradesOf(staleCommand, [{ ...scripts({ start: 'node .' }), ...beside }], text)).toEqual([
    `${severity} verify`,
  ]);
});

test.each([
  ['Makefile\n', []],
  ['*.log\n', ['error bake']],
])('a manifest that left git, which now ignores %j', async (ignored, expected) => {
  const history = [{ Makefile: 'bake:\n\ttrue\n' }, { Makefile: null, '.gitignore': ignored }];
  expect(await gradesOf(staleCommand, history, 'Run `make bake`.')).toEqual(expected);
});

test.each([
  ['opens its item', 'CLAUDE.md', '- Generate: `npm run codegen`', ['warning codegen']],
  ['is named in passing', 'CLAUDE.md', 'The SDK is in `acme-sdk`. There, run `npm run codegen`.', ['info codegen']],
  [
    "is a skill's one slip",
    '.claude/skills/qa/SKILL.md',
    run('npm run lint', 'npm run type-check'),
    ['warning type-check -> typecheck'],
  ],
  [
    'is in a skill for any project',
    '.claude/skills/qa/SKILL.md',
    run('npm run ci', 'npm run type-check'),
    ['info ci', 'info type-check -> typecheck'],
  ],
])('a task that never existed, and %s', async (_, path, text, expected) => {
  expect(await gradesOf(staleCommand, [{ ...scripts({ lint: '1', typecheck: '2' }), [path]: text }])).toEqual(expected);
});

test.each([
  ['./tools/setup.sh', ['warning ./tools/setup.sh']],
  ['git clone https://example.com/kiln.git && cd kiln && ./setup.sh', ['info ./setup.sh']],
  ['git clone https://example.com/tools.git && cd tools && ./setup.sh', ['info ./setup.sh']],
  ['./tools/tool.sh', ['info ./tools/tool.sh']],
])('a script that never existed: %s', async (command, expected) => {
  expect(await gradesOf(staleCommand, [{ 'tools/bake.sh': '1' }], `\`\`\`sh\n${command}\n\`\`\``)).toEqual(expected);
});

test.each([
  ['Ideas', 'info seeds -> seed'],
  ['Not yet shipped', 'info seeds -> seed'],
  ['Data', 'warning seeds -> seed'],
])('a script that never was, under the heading %s', async (heading, expected) => {
  const text = `## ${heading}\n\n${run('npm run seeds')}`;
  expect(await gradesOf(staleCommand, [scripts({ seed: 'load' })], text)).toEqual([expected]);
});
