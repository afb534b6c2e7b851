import { expect, test } from 'vitest';
import { tokensIn } from '../../../src/core/text/tokens.ts';
import { type Files, json, repository, skill } from '../../support/project.ts';

const ONLY = ['--only', 'context-budget'];
const rules = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => `- Crate ${from + at} is weighed before it leaves the yard.\n`).join('');
const agent = (name) => `---\nname: ${name}\ndescription: Checks the scales\n---\nA long prompt.\n`;

function partsOf(files: Files) {
  const { start } = repository(files).json('check', ...ONLY).result;
  return Object.fromEntries(
    start.map(({ host, parts }) => [host, parts.map(({ kind, name, file }) => `${kind} ${name ?? file}`).sort()]),
  );
}

// The counts are those of o200k_base and of Anthropic's published tokenizer.
test.each([
  ['Run the unit tests before each commit, and keep every change small enough to review in one sitting.\n', 20, 21],
  ['提交之前请先运行全部单元测试，并确保每个改动都足够小，可以一次审查完毕。\n', 26, 33],
  ['コミットの前に必ず単体テストを実行し、変更は一度でレビューできる大きさに保ってください。\n', 32, 44],
  ['Перед каждым коммитом запускайте тесты и следите, чтобы изменения оставались небольшими.\n', 20, 44],
  ['const total = rows.reduce((sum, { weight }) => sum + weight * 1000, 0);\n', 23, 22],
])('the estimate of a single line is within a quarter of two tokenizers: %#', (text, one, other) => {
  expect(tokensIn(text)).toBeGreaterThanOrEqual(0.75 * Math.min(one, other));
  expect(tokensIn(text)).toBeLessThanOrEqual(1.25 * Math.max(one, other));
});

test('each host counts what it lists, and nothing that it leaves out', () => {
  expect(
    partsOf({
      'CLAUDE.md': '@docs/yard.md\n',
      'docs/yard.md': rules(2),
      'AGENTS.md': rules(1),
      '.claude/settings.json': json({ skillOverrides: { muted: 'off' } }),
      '.claude/rules/always.md': rules(1),
      '.claude/skills/weigh/SKILL.md': skill('weigh'),
      '.claude/skills/fetched/SKILL.md': skill('fetched'),
      'skills-lock.json': json({ skills: { fetched: { sourceType: 'github' } } }),
      '.claude/skills/muted/SKILL.md': skill('muted'),
      '.claude/skills/manual/SKILL.md': skill('manual', 'Do it.', 'disable-model-invocation: true\n'),
      '.claude/skills/scoped/SKILL.md': skill('scoped', 'Do it.', 'paths: docs/**\n'),
      '.claude/commands/weigh.md': 'The skill takes its place.\n',
      '.claude/commands/yard/open.md': '# Open the yard\n',
      '.claude/agents/a.md': agent('inspector'),
      '.claude/agents/README.md': 'No subagent.\n',
      'web/.claude/skills/nested/SKILL.md': skill('nested'),
      '.agents/skills/label/SKILL.md': skill('label'),
      '.agents/skills/quiet/SKILL.md': skill('quiet'),
      '.agents/skills/quiet/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
      '.codex/agents/clerk.toml': 'name = "clerk"\ndescription = "Keeps the books"\n',
    }),
  ).toEqual({
    claude: [
      'command yard:open',
      'import docs/yard.md',
      'instructions CLAUDE.md',
      'rule .claude/rules/always.md',
      'skill fetched',
      'skill weigh',
      'subagent inspector',
    ],
    codex: ['instructions AGENTS.md', 'skill label', 'subagent clerk'],
  });
});

test('Claude Code strips comments and front matter, and Codex stops at its limit', () => {
  const text = `---\nowner: yard\n---\n${rules(1)}\n<!--\n${rules(1000)}-->\n`;
  const { start } = repository({ 'AGENTS.md': text, 'CLAUDE.md': { link: 'AGENTS.md' } }).json('check', ...ONLY).result;
  expect(start.map(({ tokens }) => tokens)).toEqual([tokensIn(`\n${rules(1)}`), tokensIn(text.slice(0, 32_768))]);
});

test('when the list of Claude Code is full, the other skills cost only their names', () => {
  const long = (name) => `---\ndescription: ${'Weighs crates. '.repeat(90)}\n---\n${name}\n`;
  const skills = Array.from({ length: 20 }, (_, at) => [`.claude/skills/s${at}/SKILL.md`, long(at)]);
  const [{ parts }] = repository(Object.fromEntries(skills)).json('check', ...ONLY).result.start;
  expect(parts.filter(({ tokens }) => tokens < 10)).toHaveLength(3);
});

test('the summary gives the cost, and points to trim only for a large file', () => {
  const project = repository({ 'CLAUDE.md': rules(10) });
  const small = project.run('check').stdout;
  expect(small).toContain(`Loaded at every start, in estimated tokens: Claude Code ${tokensIn(rules(10))}\n`);
  expect(small).not.toContain('trim');
  project.write({ 'CLAUDE.md': rules(400) });
  expect(project.run('check').stdout).toMatch(/CLAUDE\.md alone has \d,\d{3}\. .*: harness-gc trim\n/);
  expect(project.run('check', '--format', 'markdown').stdout).toMatch(/`CLAUDE\.md` alone has .*`harness-gc trim`/);
});

test('the gate gives the change', () => {
  const project = repository({ 'CLAUDE.md': '@rules.txt\n', 'rules.txt': rules(40), 'AGENTS.md': rules(5) });
  const line = () => project.run('check', '--since', 'HEAD').stdout.match(/estimated tokens: (.*)/)?.[1];
  project.write({ 'yard.py': '' });
  expect(line()).toMatch(/^Claude Code \d+ \(unchanged\) · Codex \d+ \(unchanged\)$/);
  project.write({ 'rules.txt': rules(60), 'CLAUDE.local.md': rules(99), '.git/info/exclude': '*.local.md\n' });
  expect(line()).toMatch(/^Claude Code \d+ to \d+ \(\+51%\) · Codex \d+ \(unchanged\)$/);
  project.write({ 'rules.txt': null, 'AGENTS.md': null });
  expect(line()).toMatch(/^Claude Code \d+ to \d \(-99%\) · Codex \d+ to 0 \(-100%\)$/);
});

test("a budget is an error for each host over it, and nobody's own files count", () => {
  const project = repository({
    'CLAUDE.md': rules(10),
    'AGENTS.md': rules(5),
    '.gitignore': 'CLAUDE.local.md\n',
    'CLAUDE.local.md': rules(100),
    'harness-gc.json': json({ budget: { startTokens: tokensIn(rules(10)) } }),
  });
  expect(project.findings(...ONLY)).toEqual([]);
  project.write({ '.claude/agents/a.md': agent('inspector') });
  expect(project.findings(...ONLY)).toEqual(['CLAUDE.md:1 error context-budget Claude Code']);
  project.write({ 'harness-gc.json': json({ budget: { startTokens: '8k' } }) });
  expect(project.run('check').stderr).toMatch(/harness-gc\.json:3.*"budget\.startTokens".*a whole number/s);
});

test.each([
  ['a budget', 'CLAUDE.md', { 'harness-gc.json': json({ budget: { startTokens: 100 } }) }, 'Claude Code'],
  ["Codex's limit", 'AGENTS.md', { '.codex/config.toml': '' }, 'AGENTS.md'],
  ["Windsurf's limit", '.windsurf/rules/yard.md', {}, 'yard.md'],
])('in the gate, what is over %s may shrink and not grow', (_, file, files, subject) => {
  const project = repository({ ...files, [file]: rules(800) });
  const gate = (text) => project.write({ [file]: text }).json('check', ...ONLY, '--since', 'HEAD').findings;
  expect(gate(rules(799))).toEqual([]);
  expect(gate(rules(800).replace('weighed', 'counted').replaceAll('\n', '\r\n'))).toEqual([]);
  expect(gate(rules(801))).toMatchObject([{ severity: 'error', file, subject }]);
});

test('a rule that is too long may be renamed, and may not grow on the way', () => {
  const project = repository({ '.windsurf/rules/old.md': rules(400) });
  project.move('.windsurf/rules/old.md', '.windsurf/rules/new.md');
  expect(project.findings(...ONLY, '--since', 'HEAD~1')).toEqual([]);
  project.commit('Grow', { '.windsurf/rules/new.md': rules(410) });
  expect(project.findings(...ONLY, '--since', 'HEAD~2')).toHaveLength(1);
});

test('a baseline accepts what is over the budget only up to the size that it had', () => {
  const project = repository({ 'CLAUDE.md': rules(50), 'harness-gc.json': json({ budget: { startTokens: 100 } }) });
  project.run('baseline');
  expect(project.write({ 'CLAUDE.md': rules(40, 1) }).findings(...ONLY)).toEqual([]);
  expect(project.write({ 'CLAUDE.md': rules(51) }).findings(...ONLY)).toEqual([
    'CLAUDE.md:1 error context-budget Claude Code',
  ]);
});

test('Copilot loads GEMINI.md, the imports of its other files, and one of two equal files', () => {
  const project = repository({
    '.github/copilot-instructions.md': 'See @../docs/a.md, and ask @docs/gone.md.\n',
    ...{ 'AGENTS.md': 'Be brief.\n', 'CLAUDE.md': 'Be brief.\n', 'GEMINI.md': '@docs/b.md\n' },
    ...{ 'docs/a.md': 'Tabs.\n', 'docs/b.md': 'Spaces.\n' },
  });
  const { result, findings } = project.json('check', '--only', 'context-budget,broken-import');
  const { parts } = result.start.find(({ host }) => host === 'copilot');
  expect(parts.map(({ file }) => file).sort()).toEqual([
    '.github/copilot-instructions.md',
    'AGENTS.md',
    'GEMINI.md',
    'docs/a.md',
  ]);
  expect(findings.filter(({ check }) => check === 'broken-import')).toEqual([]);
});

test.each([
  [700, true],
  [600, false],
])('the summary says when a figure is only that of the start of a file: %i lines', (count, isCut) => {
  const { stdout } = repository({ 'AGENTS.md': rules(count) }).run('check', ...ONLY);
  expect(stdout.includes('Codex reads only the start of AGENTS.md, which is over its limit.')).toBe(isCut);
});

test('what loads by way of an ignored file is no growth of a change', () => {
  const project = repository({
    'CLAUDE.md': '@local.md\n',
    '.gitignore': 'local.md\n',
    'local.md': '@rows.md\n',
    'rows.md': 'Keep each row short.\n'.repeat(100),
    'harness-gc.json': json({ version: 1, budget: { startTokens: 100 } }),
  });
  const gate = (files) => project.write(files).findings(...ONLY, '--since', 'HEAD');
  expect(gate({ '.gitignore': 'local.md\ndist\n' })).toEqual([]);
  expect(gate({ 'CLAUDE.md': '@local.md\n\nKeep each column narrow.\n' })).toHaveLength(1);
});
