import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, repository, source } from '../../support/project.ts';

const brief = (project, ...args) =>
  project
    .json('check', ...args)
    .findings.map(({ file, line, severity, check, fix }) =>
      [`${file}:${line}`, severity, check, fix ?? []].flat().join(' '),
    );
const fixAll = (project, ...args) =>
  project.json(
    'fix',
    ...args,
    ...project
      .json('check', ...args)
      .findings.filter(({ fix }) => fix)
      .flatMap(({ id }) => ['--finding', id]),
    '--execute',
  );

test('a repeat is a slip in one list, and may be meant under another heading or in another file', () => {
  const rule = 'Run the database migrations before the integration tests';
  const project = repository({
    'CLAUDE.md': `## Rules\n\n- ${rule}\n- Prefer small commits\n- Prefer small commits\n\n## Notes\n\n- Every public handler validates its request body\n\n## More\n\nEvery public handler validates\nits request body.\n`,
    '.claude/rules/db.md': `- ${rule}.\n`,
  });
  expect(brief(project, '--all', '--only', 'duplicate-memory')).toEqual([
    '.claude/rules/db.md:1 info duplicate-memory',
    'CLAUDE.md:5 warning duplicate-memory safe',
    'CLAUDE.md:13 info duplicate-memory',
  ]);
  fixAll(project);
  expect([
    brief(project),
    project.read('CLAUDE.md').match(/Prefer small|Every public|Run the database/g).length,
  ]).toEqual([[], 4]);
});

test('a file that is largely in another loads twice, and a remark beside two samples is meant', () => {
  const rules = ['oats', 'rye', 'spelt', 'barley'].map((grain) => `- Weigh every sack of ${grain} before milling.\n`);
  const remark = 'The command prints one line for each sack.\n\n';
  const project = repository({ 'CLAUDE.md': rules.join(''), '.claude/rules/mill.md': rules.join('') });
  expect(brief(project)).toEqual(['.claude/rules/mill.md:1 warning duplicate-memory']);
  project.write({ '.claude/rules/mill.md': `${remark}~~~\nmill --list\n~~~\n\n${remark}` });
  expect(brief(project)).toEqual([]);
  project.write({ '.claude/rules/mill.md': remark + remark });
  expect(brief(project)).toEqual(['.claude/rules/mill.md:3 warning duplicate-memory review']);
});

test('copies for other hosts, steps and parallel sections are no duplicates', () => {
  const rule = 'Run the database migrations before the integration tests';
  const text = `## Services\n\n### Web\n\n- ${rule}\n\n### Api\n\n- ${rule}\n\n## Release\n\n1. ${rule}\n2. Tag\n3. ${rule}\n`;
  expect(
    brief(
      repository({
        'CLAUDE.md': text,
        'AGENTS.md': text,
        '.cursor/rules/a.mdc': `---\nalwaysApply: true\n---\n- ${rule}\n`,
      }),
    ),
  ).toEqual([]);
});

test.each([
  ['Use `pnpm` for installs.', 'Never use pnpm.'],
  ['Always squash commits.', "Don't squash commits."],
  ['Use tabs, not spaces.', 'Use spaces.'],
  ['The request timeout is 30 seconds.', 'The request timeout is 2 minutes.'],
  ['Set `LOG_LEVEL=debug`.', 'Set LOG_LEVEL to warn.'],
  ['The default branch is `main`.', 'The default branch is `trunk`.'],
])('"%s" contradicts "%s", and a person decides', (one, other) => {
  const project = repository({ 'AGENTS.md': `## Rules\n\n- ${one}\n`, 'CLAUDE.md': `@AGENTS.md\n\n- ${other}\n` });
  const [finding, ...others] = project.json('check').findings;
  expect([finding.check, finding.fix, others]).toEqual(['contradicted-memory', undefined, []]);
  expect(finding.evidence.map(({ text }) => text.split(':')[0]).sort()).toEqual(['AGENTS.md', 'CLAUDE.md']);
});

test('exceptions, conditions, equal values and separate sections are no contradiction', () => {
  const text = `- Use mocks.\n- Never use mocks in integration tests.\n- If the cache is cold, use yarn.\n- Never use yarn.\n- The timeout is 60 seconds.\n- The timeout is 1 minute.\n- The default is Sonnet 4.\n- The default is Sonnet 5.\n- Use \`npm ci\`.\n- Never use \`npm install\`.
\n## Web\n\n- The port is 3000.\n\n## Api\n\n- The port is 8080.\n\n## Anti-patterns\n\n- Use yarn\n`;
  expect(brief(repository({ 'CLAUDE.md': text }), '--only', 'contradicted-memory')).toEqual([]);
});

test("Claude Code's memory folder, with --user only", () => {
  const project = repository({ 'CLAUDE.md': 'Hello.\n', 'src/auth.ts': source('auth') });
  project.move('src/auth.ts', 'src/login.ts');
  const name = `.claude/projects/${project.root.replace(/[^A-Za-z\d]/g, '-')}/memory`;
  const files = {
    'MEMORY.md': '- [Auth](auth.md) — tokens\n- [Gone](gone.md) — lost\n',
    'auth.md': 'Tokens are checked in `src/auth.ts`. See [[linked]].\n',
    'linked.md': 'Reached through another note.\n',
    'deploys.md': '---\nname: Deploys\ndescription: never on Fridays\n---\nText.\n',
  };
  fs.mkdirSync(join(project.home, name), { recursive: true });
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(join(project.home, name, file), text);
  expect(brief(project)).toEqual([]);
  expect(brief(project, '--user').map((line) => line.replace(`~/${name}/`, ''))).toEqual([
    'MEMORY.md:2 error memory-index review',
    'auth.md:1 warning memory-index review',
    'deploys.md:1 warning memory-index review',
  ]);
  fixAll(project, '--user');
  expect(fs.readFileSync(join(project.home, name, 'MEMORY.md'), 'utf8')).toBe(
    '- [Auth](auth.md) — tokens\n- [Deploys](deploys.md) — never on Fridays\n',
  );
});

test('lines past the load limit, in a folder that git ignores', () => {
  const lines = (count) => Array.from({ length: count }, (_, at) => `- Note ${at}\n`).join('');
  const path = '.claude/agent-memory-local/reviewer/MEMORY.md';
  const project = repository({
    '.gitignore': '.claude/agent-memory-local/\n',
    [path]: `<!-- not counted -->\n${lines(200)}`,
  });
  expect(brief(project)).toEqual([]);
  project.write({ [path]: lines(203) });
  expect(project.json('check').findings).toMatchObject([
    { line: 201, severity: 'error', evidence: [{ text: 'lines 201 to 203 are lost' }] },
  ]);
});

test("the memory server's graph is merged without loss, in its own form", () => {
  const entity = (name, ...observations) =>
    JSON.stringify({ type: 'entity', name, entityType: 'service', observations });
  const relation = (from, to) => JSON.stringify({ type: 'relation', from, to, relationType: 'calls' });
  const lines = [
    entity('billing', 'Owns invoices'),
    entity('shop', 'Sells'),
    entity('billing', 'Owns invoices', 'Is slow'),
    relation('shop', 'billing'),
    relation('shop', 'tax'),
    relation('shop', 'billing'),
  ];
  const project = repository({
    '.mcp.json': json({ mcpServers: { memory: { command: 'npx', env: { MEMORY_FILE_PATH: 'data/graph.jsonl' } } } }),
    'data/graph.jsonl': lines.join('\n'),
    'memory.json': '{"something": "else"}',
  });
  expect(brief(project, '--only', 'memory')).toEqual([
    'data/graph.jsonl:3 warning duplicate-memory safe',
    'data/graph.jsonl:5 warning memory-index review',
    'data/graph.jsonl:6 warning duplicate-memory safe',
  ]);
  fixAll(project, '--only', 'memory');
  expect(project.read('data/graph.jsonl')).toBe(
    [entity('billing', 'Owns invoices', 'Is slow'), lines[1], lines[3]].join('\n'),
  );
  project.write({ 'data/graph.jsonl': `${lines[0]}\n{"type":"ent` });
  expect(brief(project, '--only', 'memory')).toEqual(['data/graph.jsonl:2 error memory-index']);
  project.write({ 'data/graph.jsonl': `{"type":"ent\n${lines[0]}` });
  expect(brief(project, '--only', 'memory')).toEqual(['data/graph.jsonl:1 error memory-index']);
});

test('an index lists one file under two titles', () => {
  const project = repository({
    '.claude/agent-memory/a/MEMORY.md': '- [Cache](cache.md) — eviction\n- [Redis](cache.md) — limits\n',
    '.claude/agent-memory/a/cache.md': 'Keys need a TTL.\n',
  });
  expect(project.findings()).toEqual(['.claude/agent-memory/a/MEMORY.md:2 warning memory-index cache.md']);
});

test('an index may write the name of a file with escapes, and its fix does so where a link needs them', () => {
  const folder = '.claude/agent-memory/a';
  const names = ['cache (old).md', '部署.md', '100%.md', 'c#.md', 'wide\u3000gap.md'];
  const project = repository({
    [`${folder}/MEMORY.md`]: '- [Cache](cache%20%28old%29.md)\n- [Deploy](%E9%83%A8%E7%BD%B2.md)\n',
    ...Object.fromEntries(names.map((name, at) => [`${folder}/${name}`, `# Note ${at}\n`])),
  });
  expect(brief(project)).toEqual(names.slice(2).map((name) => `${folder}/${name}:1 warning memory-index review`));
  fixAll(project);
  expect(
    project
      .read(`${folder}/MEMORY.md`)
      .match(/(?<=\]\().*(?=\))/g)
      ?.slice(2),
  ).toEqual(['100%25.md', 'c%23.md', 'wide%E3%80%80gap.md']);
  expect(brief(project)).toEqual([]);
});
