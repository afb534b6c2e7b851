import { expect, test } from 'vitest';
import { type Files, repository, source } from '../support/project.ts';

const STALE = 'See `src/auth.ts`.\n';
const stale = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, STALE]));

/** The files in which a moved file is noticed. */
function filesWithFindings(files: Files, ...args: string[]) {
  const project = repository({ ...files, 'src/auth.ts': source('auth') });
  project.move('src/auth.ts', 'lib/auth.ts');
  return project.findings('--only', 'stale-path', ...args).map((finding) => finding.split(':')[0]);
}

test('the files of every host, at any depth and in any letter case', () => {
  const paths =
    `CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md HARNESS.md CONTEXT.md .claude/CLAUDE.md
    web/app/AGENTS.md api/CLAUDE.MD cli/claude.md .claude/rules/a/b.md .claude/skills/a/SKILL.md .claude/commands/a/b.md .claude/agents/a.md
    web/.claude/skills/a/skill.md .agents/skills/a/b/SKILL.md .codex/agents/a.toml .cursorrules .cursor/rules/a/b.mdc .cursor/commands/a.md
    .github/copilot-instructions.md .github/instructions/a.instructions.md .github/prompts/a.prompt.md .github/agents/a.md
    .gemini/commands/a.toml .gemini/agents/a.md .windsurfrules .windsurf/rules/a.md .windsurf/workflows/a.md .clinerules/a.txt
    .clinerules/workflows/a.md .opencode/commands/a.md .opencode/skill/a/SKILL.md .junie/guidelines.md .kiro/steering/a.md
    .roo/rules-code/a.md .roorules .amazonq/rules/a.md .continue/rules/a.md .augment/rules/a.md .augment-guidelines
    .claude/skills/templates/SKILL.md`.split(/\s+/);
  expect(filesWithFindings(stale(...paths, 'README.md', 'docs/agents.md'))).toEqual(paths.sort());
});

test("a shipped skill answers for its own folder, since other paths may be its users'", () => {
  const project = repository({
    'skills/shipped/SKILL.md': `${STALE}Read \`skills/shipped/steps.md\`.\n`,
    'skills/shipped/steps.md': 'One step, then the next.\n',
    'src/auth.ts': source('auth'),
  });
  project.move('src/auth.ts', 'lib/auth.ts');
  project.move('skills/shipped/steps.md', 'skills/shipped/guide.md');
  const { findings } = project.json('check', '--only', 'stale-path', '--all');
  expect(findings.map(({ subject, severity }) => [subject, severity])).toEqual([
    ['src/auth.ts', 'info'],
    ['skills/shipped/steps.md', 'error'],
  ]);
});

test("files that a host's settings name", () => {
  const files = {
    '.gemini/settings.json': '{ /* ours */ "context": { "fileName": ["TEAM.md"] } }',
    '.codex/config.toml': 'project_doc_fallback_filenames = ["GUIDE.md"]\n',
    'opencode.json': '{ "instructions": ["notes/*.md"] }',
    ...stale('TEAM.md', 'GUIDE.md', 'notes/a.md', 'other/a.md'),
  };
  expect(filesWithFindings(files)).toEqual(['GUIDE.md', 'TEAM.md', 'notes/a.md']);
});

test('imports to any depth, and one hop of reading, but no changelog or dated plan', () => {
  const files = {
    'CLAUDE.md': '@notes/one.md\n\nRead [this](docs/read.md), `CHANGELOG.md` and `docs/2026-01-05-ideas.md`.\n',
    'notes/one.md': '@two.md @one.md\n',
    'docs/read.md': `${STALE}Also \`src/never.ts\` and [more](further.md).\n`,
    ...stale('notes/two.md', 'docs/further.md', 'CHANGELOG.md', 'docs/2026-01-05-ideas.md'),
  };
  expect(filesWithFindings(files)).toEqual(['docs/read.md', 'notes/two.md']);
});

test('--docs and path arguments reach any Markdown', () => {
  const files = stale('CLAUDE.md', 'README.md', 'docs/a.md', 'CHANGELOG.md', 'test/fixtures/a.md');
  expect(filesWithFindings(files, '--docs')).toEqual(['CLAUDE.md', 'README.md', 'docs/a.md']);
  expect(filesWithFindings(files, 'docs', 'CHANGELOG.md')).toEqual(['CHANGELOG.md', 'docs/a.md']);
});

test("ignored, vendored, template and fixture files are other projects' business", () => {
  const files = {
    '.gitignore': 'scratch/\nCLAUDE.local.md\n',
    'skills-lock.json': '{ "skills": { "installed": { "source": "acme/skills" } } }',
    '.claude/skills/licensed/LICENSE.txt': 'MIT\n',
    ...stale('scratch/CLAUDE.md', 'vendor/x/AGENTS.md', 'test/fixtures/a/CLAUDE.md', 'templates/app/CLAUDE.md'),
    ...stale('.claude/skills/installed/SKILL.md', '.claude/skills/licensed/SKILL.md', 'CLAUDE.local.md'),
  };
  expect(filesWithFindings(files)).toEqual(['CLAUDE.local.md']);
});

test('a linked file or folder is read once, and a loop ends', () => {
  const files = {
    ...stale('AGENTS.md', 'ai/commands/a.md'),
    'CLAUDE.md': { link: 'AGENTS.md' },
    '.claude/commands': { link: '../ai/commands' },
    '.cursor/commands': { link: '../.claude/commands' },
    'ai/commands/up': { link: '../..' },
    'GEMINI.md': { link: 'HARNESS.md' },
    'HARNESS.md': { link: 'GEMINI.md' },
  };
  expect(filesWithFindings(files)).toEqual(['AGENTS.md', 'ai/commands/a.md']);
});
