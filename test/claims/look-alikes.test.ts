// Things that look like decay and are not. Each case is a file, what the project had, and what then went.

import { expect, test } from 'vitest';
import { findingsInProcess } from '../support/claims.ts';
import { json, repository, skill, source } from '../support/project.ts';

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, source(path)]));
const SKILL = '.claude/skills/setup/SKILL.md';
const fence = (...lines: string[]) => ['```sh', ...lines, '```', ''].join('\n');

test.each([
  [
    'a package that is named like a file',
    { 'CLAUDE.md': 'Run `npx notes.md init`.\n', 'package.json': json({ name: 'notes.md' }) },
    ['notes.md'],
  ],
  [
    "a link from a site's root",
    { 'CLAUDE.md': 'See [it](site/a.md).\n', 'site/a.md': '![Logo](/logo.png)\n', ...files('site/public/logo.png') },
    ['site/logo.png'],
  ],
  [
    'a scoped package, and a name that starts with @',
    {
      'CLAUDE.md': 'Import `@acme/core/events.ts`. The mock is `@acme-ui.ts`.\n',
      ...files('packages/core/events.ts', 'mocks/@acme-ui.ts'),
    },
    [],
  ],
  ['two words with a slash', { 'CLAUDE.md': 'It covers views/models alike.\n' }, ['src/views/models/a.ts']],
  ['a route', { 'CLAUDE.md': 'Call `GET /meta/keys.md` first.\n' }, ['meta/keys.md']],
  ['a list of spellings', { 'CLAUDE.md': 'It skips `README.md` and `readme.md`.\n', 'README.md': 'Hello.\n' }, []],
  ['a crossed-out place', { 'CLAUDE.md': '- `web/schema.sql` ❌ wrong place\n' }, ['web/schema.sql']],
  [
    'a stand-in for any test file',
    { 'CLAUDE.md': fence('# Run a single test file', 'pytest tests/test_cart.py'), ...files('tests/test_tax.py') },
    [],
  ],
  [
    'what a skill tests for and then installs',
    { [SKILL]: skill('setup', 'Check if `src/chat.ts` exists.\n\nMerge the branch.\n\nRun `scripts/chat.sh` now.') },
    ['src/chat.ts', 'scripts/chat.sh'],
  ],
  [
    'what a step downloads',
    { [SKILL]: skill('setup', fence('wget http://127.0.0.1/get-sdk.sh', './get-sdk.sh --quiet')) },
    [],
  ],
  [
    "a shipped skill's names for its users' files",
    { 'skills/deploy/SKILL.md': skill('deploy', 'The entry is `src/worker.ts`.') },
    ['src/worker.ts'],
  ],
  [
    'where a command puts its results',
    { '.claude/commands/go.md': 'Load `docs/tasks/<name>/`.\n' },
    ['docs/tasks/a/one.md'],
  ],
  [
    'the tree of any project',
    { '.claude/rules/trees.md': '```\nmy-app/\n├── lib/\n└── gulpfile.js\n```\n', ...files('lib/a.ts') },
    ['gulpfile.js'],
  ],
  [
    'a set of rules, one for each language',
    Object.fromEntries(
      ['go', 'rs', 'rb', 'kt'].map((type) => [
        `.claude/rules/${type}.md`,
        `---\npaths: "**/*.${type}"\n---\n${type}\n`,
      ]),
    ),
    [],
  ],
  [
    'a glob in other letter case',
    { '.claude/rules/a.md': '---\npaths: "**/cart/**"\n---\nA\n', ...files('ui/Cart/a.ts') },
    [],
  ],
  [
    'one item in two catalogues',
    {
      'CLAUDE.md': ['Jobs', 'Tools']
        .map((title) => `## ${title}\n- \`sync\` - copies nightly orders into the warehouse\n`)
        .join('\n'),
    },
    [],
  ],
  ['a step that comes twice', { 'CLAUDE.md': '## Steps\n- Pull the branch\n- Edit\n- Pull the branch\n' }, []],
  ['what must stay gone', { 'CLAUDE.md': 'Do not recreate `src/a.ts`.\n' }, ['src/a.ts']],
  ['an example inside code', { 'CLAUDE.md': 'It takes `paths (e.g., "src/api.js")`.\n', ...files('src/a.js') }, []],
  [
    'a folder that a command fills with notes',
    { '.claude/commands/go.md': 'Look in `ideas/team/`.\n' },
    ['ideas/team/a.md'],
  ],
  [
    'what a tool keeps in its own folder',
    { 'CLAUDE.md': 'Read `.planner/docs/brief.md`.\n', ...files('.planner/docs/brief.txt') },
    [],
  ],
  ["a sample project's file", { 'CLAUDE.md': 'Put the palette in `palette.md`.\n' }, ['examples/one/palette.md']],
  [
    'the release that brought a feature',
    {
      'CLAUDE.md': '- Prefer iterators for streams (Go 1.23)\n\n## Fuzzing (Go 1.18+)\n\n## Go 1.22 Idioms\n',
      'go.mod': 'module shop\n\ngo 1.25\n',
    },
    [],
  ],
  [
    'two versions that are compared',
    {
      'CLAUDE.md': '- We use Vite 5. The other team uses Vite 7.\n',
      'package.json': json({ dependencies: { vite: '^5.0.0' } }),
    },
    [],
  ],
  ['a ban and an order on two things', { 'CLAUDE.md': '- Never use `any`.\n- Prefer `any` guards.\n' }, []],
  [
    'one fact under two labels',
    {
      'CLAUDE.md': ['**Fast**', '**Safe**']
        .map((label) => `${label} mode\n- Writes each batch to the audit table\n`)
        .join('\n'),
    },
    [],
  ],
  ['a key that somebody made up', { 'CLAUDE.md': `Set it to sk_${'live'}_abc123Qr7Lm2Xz9Tb4.\n` }, []],
  ['a plain-file skill that OpenHands loads', { '.agents/skills/a.md': skill('a'), '.openhands/setup.sh': '' }, []],
  [
    'a file that defers to the one which is loaded',
    { 'CLAUDE.md': 'Indent with tabs.\n', 'AGENTS.md': `Read CLAUDE.md first.\n\n${source('summary').repeat(6)}` },
    [],
  ],
  [
    "a tool's own block",
    {
      'CLAUDE.md': 'Indent with tabs.\n',
      'AGENTS.md': '<!-- indexer:start -->\nAsk the index.\n<!-- indexer:end -->\n',
    },
    [],
  ],
  [
    'skills that the instructions point to',
    { 'GEMINI.md': 'Procedures are in .claude/skills.\n', 'CLAUDE.md': '@GEMINI.md\n', [SKILL]: skill('setup') },
    [],
  ],
  [
    'servers whose bridge was taken away',
    {
      '.mcp.json': json({ mcpServers: { docs: { type: 'http', url: 'http://127.0.0.1:1' } } }),
      '.cursorrules': 'Be brief.\n',
    },
    ['.cursor/mcp.json'],
  ],
])('%s', async (_, present, gone) => {
  const project = repository({ ...present, ...files(...gone) });
  project.commit('Tidy', Object.fromEntries(gone.map((path) => [path, null])));
  expect(await findingsInProcess(project)).toEqual([]);
});

test('a version in brackets counts when it says what a part is written in', () => {
  const project = repository({ 'CLAUDE.md': '## Backend (Go 1.21)\n', 'go.mod': 'module shop\n\ngo 1.25\n' });
  expect(project.findings()).toEqual(['CLAUDE.md:1 warning stale-version 1.21 -> 1.25 (review)']);
});

test('with no sign of Codex, the folders that it would cut are info', () => {
  const text = (word) => `${word.repeat(99)}\n`.repeat(200);
  const project = repository({
    'AGENTS.md': text('a'),
    '.cursorrules': 'Be brief.\n',
    'api/AGENTS.md': text('b'),
    'web/AGENTS.md': text('c'),
  });
  const cuts = project.findings('--only', 'context-budget', '--all').filter((one) => one.includes('/AGENTS.md:'));
  expect(cuts.map((one) => one.split(' ')[1])).toEqual(['info', 'info']);
});
