import fs from 'node:fs';
import { expect, test } from 'vitest';
import { HAS_TERMINAL, inTerminal, KEYS } from '../../doors/cli/terminal.ts';
import { Project } from '../../support/project.ts';
import { about, guide, STORAGE, trimmable, trimmed } from '../../support/trim.ts';

const RULE = 'Never edit a shard by hand.';
const idOf = (project: Project, title: string) =>
  project.json('trim').result.sections.find(({ heading }) => heading === title).id;

test('it shows each section with its growth, and moves all but the heading and the rules', () => {
  const project = trimmable({ 'CLAUDE.md': guide(about('shard', 2)) });
  project.wait(100).commit('Say more', { 'CLAUDE.md': guide(`${STORAGE}\n\n${RULE}`) });
  const { stdout } = project.run('trim', '--diff');
  expect(stdout).toMatch(/ 5 +\d+ +\+1\d\d +Storage +move to agent-docs\/storage\.md: description; \d+ tokens stay\n/);
  expect(stdout).toMatch(/Conventions +keep: mostly rules\n/);
  expect(stdout).toContain(`- ${STORAGE.split('\n').at(-1)}\n  ${RULE}\n`);
  expect(stdout).toMatch(/Claude Code loads about \d+ tokens at every start, and would load \d+ \(-\d\d%\)/);
  expect(project.git('status', '--porcelain')).toBe('');

  const { result, executed } = project.json('trim', '--execute');
  expect([executed, result.sections[1]]).toMatchObject([
    true,
    { file: 'CLAUDE.md', line: 5, lastLine: 16, verdict: 'move', to: 'agent-docs/storage.md' },
  ]);
  expect(project.read('CLAUDE.md')).toBe(
    guide(`Read [storage.md](agent-docs/storage.md) when your task touches this subject.\n\n${RULE}`),
  );
  expect(project.read('agent-docs/storage.md')).toBe(
    `<!-- harness-gc: moved from CLAUDE.md -->\n\n## Storage\n\nPart of \`CLAUDE.md\`, whose rules apply here too. Paths start at the root of the repository.\n\n${STORAGE}\n`,
  );
  const [{ tokensAfter }] = result.hosts;
  expect(project.json('trim')).toMatchObject({ plan: [], result: { hosts: [{ tokensBefore: tokensAfter }] } });
});

test('--section moves just that section, and its rules only with --whole', () => {
  const project = trimmable({ 'CLAUDE.md': guide(STORAGE, `\n## Queue\n\nA job waits a day.\n\n${RULE}\n`) });
  const [queue, rules] = [idOf(project, 'Queue'), idOf(project, 'Conventions')];
  expect(project.json('trim', '--section', rules).error.hint).toContain('--whole');
  expect(project.json('trim', '--section', 'abcdef12', '--execute').error.message).toContain('There is no section');
  project.run('trim', '--section', queue, '--execute');
  expect(project.run('trim', '--section', rules, '--whole', '--execute').stdout).toMatch(
    /Claude Code loaded about \d+ tokens at every start, and now loads \d+ /,
  );
  expect(fs.readdirSync(project.path('agent-docs'))).toEqual(['conventions.md', 'queue.md']);
  expect(project.read('CLAUDE.md')).toContain(STORAGE);
  expect(project.read('CLAUDE.md')).toContain(RULE);
  expect(project.read('CLAUDE.md')).not.toMatch(/Tabs|waits a day/);
});

test('a section that has grown again adds to its page', async () => {
  const project = trimmable();
  await trimmed(project);
  const short = project.read('CLAUDE.md');
  project.commit('Say more', { 'CLAUDE.md': short.replace('## Conv', `${about('index', 20)}\n\n## Conv`) });
  await trimmed(project);
  expect(project.read('CLAUDE.md')).toBe(short);
  expect(project.read('agent-docs/storage.md')).toContain(`${STORAGE}\n\n${about('index', 20)}\n`);
});

test('without git it works, and has no growth to show', async () => {
  const { result } = await trimmed(new Project({ 'AGENTS.md': guide() }));
  expect(result.sections[1]).toMatchObject({ verdict: 'move' });
  expect(result.sections[1]).not.toHaveProperty('growth');
});

test('a path that no host loads is an error', () => {
  const { error } = trimmable({ 'notes.md': guide() }).json('trim', 'notes.md');
  expect(error.message).toContain('No host loads any text of notes.md');
});

test.runIf(HAS_TERMINAL).each([
  ['n', ['storage.md']],
  [KEYS.interrupt, []],
])('on a terminal it asks section by section: %j', async (second, pages) => {
  const project = trimmable({ 'CLAUDE.md': guide(STORAGE, `\n## Queue\n\n${about('job')}\n`) });
  const terminal = inTerminal(project, ['trim']);
  await terminal.answer('Move section 1 of 2?', 'y');
  await terminal.answer('Move section 2 of 2?', second);
  expect((await terminal.finish()).status).toBe(0);
  expect(fs.existsSync(project.path('agent-docs')) ? fs.readdirSync(project.path('agent-docs')) : []).toEqual(pages);
  expect(project.read('CLAUDE.md')).toContain(about('job'));
});

test('two sections of one name each have their own growth', async () => {
  const project = trimmable({ 'CLAUDE.md': guide(STORAGE, `\n## Storage\n\n${about('log', 3)}\n`) });
  expect((await trimmed(project, {})).result.sections.map(({ growth }) => growth)).toEqual([0, 0, 0, 0]);
});

test("a file's figure is that of check, where a host leaves out its comments", () => {
  const project = trimmable({ 'CLAUDE.md': guide(STORAGE, `\n<!--\n${about('log')}\n-->\n`) });
  const [{ tokens }] = project.json('check').result.start;
  expect(project.run('trim').stdout).toMatch(new RegExp(`^CLAUDE.md  \\d+ tokens, of which ${tokens} load\n`));
});
