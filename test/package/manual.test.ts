// Runs the commands that the manual and the help show, and follows the manual's links.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allCommands } from '../../scripts/command-reference.ts';
import { examplesOf } from '../../src/doors/cli/examples.ts';
import { CommandLine, wordsOf } from '../../src/doors/cli/program.ts';
import { addSession, chainFiles, harnessFiles } from '../support/crewhaus.ts';
import { CHECKOUT, Project, repository, skill, source } from '../support/project.ts';
import { entry, log } from '../support/reflections.ts';
import { decision, filesBackend, post } from '../support/store.ts';

const PAGES = [
  'README.md',
  ...fs
    .readdirSync(join(CHECKOUT, 'docs'), { recursive: true, encoding: 'utf8' })
    .flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
/** These need a server, a model or an id, or never end. Their own tests have one, and here they are only parsed. */
const NEEDS_MORE = /--watch|--github-org|--queue|--issues|--agent|--only dependency|\bID\b|OWNER/;
const read = (page: string) => fs.readFileSync(join(CHECKOUT, page), 'utf8');

/** A project that has something for every command. */
function showcase() {
  const project = repository({
    'CLAUDE.md': '# Shop\n\nLogins are in `src/auth.ts`.\n',
    'src/auth.ts': source('// auth'),
    'docs/guide.md': '# Guide\n',
    'REFLECTION_LOG.md': log(entry('2026-03-02', 'The cache drops keys')),
    '.claude/skills/release-notes/SKILL.md': skill('release-notes'),
    '.claude/skills-archive/old-deploy/SKILL.md': skill('old-deploy'),
    ...filesBackend({ posts: [post('p')], decisions: [decision('d')] }),
    ...harnessFiles('support-bot', chainFiles()),
  });
  project.move('src/auth.ts', 'src/identity/auth.ts', 'Split auth');
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.git('clone', '-q', '.', join(project.home, 'src/shop'));
  addSession(project, 'a', 0).run('reflections', 'add', '--task', 'Something to undo', '--surprise', 'None');
  return project.withCommand();
}

function expectToParse(line: string) {
  const words = line.replace(/\s+#.*/, '').match(/"[^"]*"|\S+/g) ?? [];
  expect(() => new CommandLine().parse(words.slice(1).map((word) => word.replaceAll('"', ''))), line).not.toThrow();
}

/** In order, in one project. Exit code 1 is findings. */
function expectToWork(lines: string[]) {
  for (const line of lines.filter((one) => one.startsWith('harness-gc'))) expectToParse(line);
  const { root, env } = showcase();
  for (const line of lines.filter((one) => !NEEDS_MORE.test(one))) {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', line], { cwd: root, env, encoding: 'utf8', input: '' });
    expect([0, 1], `${line}\n${stdout}${stderr}`).toContain(status);
  }
}

/** `guide.test.ts` runs the README and the guide, in the guide's own project. */
const BLOCKS = PAGES.filter((page) => page.startsWith('docs/') && page !== 'docs/guide.md').flatMap((page) =>
  [...read(page).matchAll(/^```(sh|console)\n(.*?)^```/gms)].flatMap(([, kind, body]) => {
    const typed = kind === 'sh' ? body.split('\n') : (body.match(/(?<=^\$ ).*/gm) ?? []);
    const lines = typed.filter((line) => /^(?:harness-gc|mkdir)\b/.test(line));
    return lines.length > 0 ? { page, first: lines[0].replace(/\s+#.*/, ''), lines } : [];
  }),
);

test.skipIf(process.platform === 'win32').each(BLOCKS)('$page: $first', ({ lines }) => expectToWork(lines));

test('each command has an example in its help', () => {
  expect(
    allCommands()
      .map(wordsOf)
      .filter((words) => examplesOf(words).length === 0),
  ).toEqual([]);
});

test('each whole command in the text of the manual is one that exists', () => {
  const spans = PAGES.flatMap((page) => read(page).match(/(?<=`)harness-gc [^`]+(?=`)/g) ?? []);
  // A command that is only named may lack its arguments, and `harness-gc agent` is a subagent of another system.
  const whole = spans.filter((line) => !/[[…]|^harness-gc (?:agent|retention)$/.test(line));
  expect(whole.length).toBeGreaterThan(30);
  for (const line of whole) expectToParse(line);
});

test('no link of the manual is dead', () => {
  expect(new Project().findings('-C', CHECKOUT, ...PAGES, 'CONTRIBUTING.md', '--only', 'stale-link')).toEqual([]);
});

test('the kind that CONTRIBUTING.md shows is the real one', () => {
  expect(read('CONTRIBUTING.md')).toContain(read('src/claims/kinds/parameter.ts'));
});
