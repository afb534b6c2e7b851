import fs from 'node:fs';
import { expect, test } from 'vitest';
import { json, repository, skill, source } from '../../support/project.ts';

const naming = (...paths: string[]) => paths.map((path) => `See \`${path}\`.\n`).join('\n');
const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, source(path)]));
const without = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, null]));
const fixes = (project, ...args) =>
  project
    .json('check', ...args)
    .findings.map(({ subject, suggestion, fix }) => [subject, suggestion, fix].filter(Boolean).join(' '));

test('hooks, servers, imports, links and globs follow their file past a name that another has taken', () => {
  const project = repository({
    ...files('bin/gate.sh', 'bin/serve.js', 'notes/tone.md', 'web/forms/a.vue', 'web/forms/b.vue'),
    'CLAUDE.md': '@notes/tone.md\n\nRead [this](notes/tone.md).\n',
    '.claude/settings.json': json({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh bin/gate.sh' }] }] } }),
    '.mcp.json': json({ mcpServers: { own: { command: 'node', args: ['bin/serve.js'] } } }),
    '.claude/rules/forms.md': '---\npaths:\n  - "web/forms/**"\n---\nLabel each field.\n',
  });
  const moves = [
    ['bin/gate.sh', 'bin/x.sh', 'bin/guard.sh'],
    ['bin/serve.js', 'bin/x.js', 'bin/listen.js'],
    ['notes/tone.md', 'notes/x.md', 'notes/voice.md'],
    ['web/forms', 'web/x', 'web/inputs'],
  ];
  for (const step of [0, 1]) {
    for (const names of moves) project.git('mv', names[step], names[step + 1]);
    project.commit('Rename');
  }
  project.commit('Reuse', files('bin/x.sh', 'bin/x.js', 'notes/x.md', 'web/x/a.vue'));
  expect(fixes(project, '--skip', 'missing-tool')).toEqual([
    'web/forms/** web/inputs/** safe',
    'bin/gate.sh bin/guard.sh safe',
    'bin/serve.js bin/listen.js safe',
    'notes/tone.md notes/voice.md safe',
    'notes/tone.md notes/voice.md safe',
  ]);
});

test('a swap in one commit, a rewrite, and an earlier bearer of the name leave the fix to a person', () => {
  const project = repository({
    ...files('a/in.go', 'a/out.go', 'a/pool.go', 'a/cache.go', 'a/plain.go'),
    'CLAUDE.md': naming('a/in.go', 'a/pool.go', 'a/cache.go', 'a/plain.go'),
  });
  for (const [from, to] of [
    ['in', 'left'],
    ['pool', 'workers'],
    ['cache', 'memo'],
    ['plain', 'simple'],
  ])
    project.git('mv', `a/${from}.go`, `a/${to}.go`);
  project.commit('Rename');
  project.commit('Change', {
    'a/left.go': source('a/out.go'),
    'a/out.go': source('a/in.go'),
    'a/workers.go': source('payroll'),
    'a/cache.go': source('a second cache'),
    'a/simple.go': `${source('a/plain.go')}one more line\n`,
  });
  project.move('a/cache.go', 'a/disk.go');
  expect(fixes(project)).toEqual([
    'a/in.go a/out.go review',
    'a/pool.go a/workers.go review',
    'a/cache.go a/memo.go review',
    'a/plain.go a/simple.go safe',
  ]);
});

test('files that git pairs for their boilerplate are no renames, unless their folder moved with them', () => {
  const licence = `/*\n${source(' * granted')} */\n`;
  const stock = (folder: string) => ({ [`${folder}/py.typed`]: '', [`${folder}/ruff.toml`]: 'line-length = 99\n' });
  const project = repository({
    ...stock('libs/sms'),
    ...files('libs/sms/send.py', 'tools/old/draw.rb', 'tools/old/fill.rb', 'core/main.c'),
    'tools/old/blank.rb': '',
    'core/queue.c': `${licence}int depth;\n`,
    'CLAUDE.md': naming('libs/sms/ruff.toml', 'core/queue.c', 'tools/old/blank.rb'),
  });
  project.commit('Replace', {
    ...without('libs/sms', 'core/queue.c'),
    ...stock('libs/maps'),
    ...files('libs/maps/tiles.py'),
    'core/font.c': `${licence}char glyph;\n`,
  });
  project.move('tools/old', 'tools/paint');
  expect(fixes(project)).toEqual([
    'libs/sms/ruff.toml libs/maps/ruff.toml',
    'core/queue.c',
    'tools/old/blank.rb tools/paint/blank.rb safe',
  ]);
});

test('a second copy, a template, and a folder that is shared or filled at run time need review', () => {
  const project = repository({
    ...files('db/conn.rs', 'db/keys.toml', 'db/made/a.rs', 'db/made/b.rs', 'own/c.rs', 'spool/seed.rs', 'db/rows.rs'),
    'spool/.keep': '',
    'CLAUDE.md': naming('db/conn.rs', 'db/keys.toml', 'db/made/', 'spool/', 'db/rows.rs'),
  });
  project.commit('Fork', {
    'db/conn.rs': null,
    'db/read.rs': source('db/conn.rs'),
    'db/write.rs': `${source('db/conn.rs')}commit\n`,
  });
  project.git('mv', 'db/made/a.rs', 'db/made/b.rs', 'own');
  fs.rmdirSync(project.path('db/made'));
  project.move('db/keys.toml', 'db/keys.vorlage.toml');
  project.commit('Ship', { spool: null, 'assets/seed.rs': source('spool/seed.rs') });
  project.move('db/rows.rs', 'db/records.rs');
  expect(fixes(project)).toEqual([
    'db/conn.rs db/read.rs review',
    'db/keys.toml db/keys.vorlage.toml review',
    'db/made/ own/ review',
    'spool/ assets/ review',
    'db/rows.rs db/records.rs safe',
  ]);
});

test('a target follows its recipe, and one whose recipe was replaced since needs review', () => {
  const project = repository({
    Makefile: 'fill:\n\tload rows\npack:\n\tzip all\n',
    'CLAUDE.md': 'Run `make fill`.\n\nRun `make pack`.\n',
  });
  project.commit('Rename', { Makefile: 'data:\n\tload rows\nship:\n\tzip all\n' });
  project.commit('Reuse', { Makefile: 'rows:\n\tload rows\ndata:\n\tdrop tables\nship:\n\tupload live\n' });
  expect(fixes(project, '--only', 'stale-command')).toEqual(['fill rows safe', 'pack ship review']);
});

test('a skill is followed past a name that another has taken', () => {
  const at = (name: string) => `.claude/skills/${name}`;
  const project = repository({
    [`${at('cut-tag')}/SKILL.md`]: skill('x', source('tagging')),
    'CLAUDE.md': 'Use /cut-tag for that.\n',
  });
  project.move(at('cut-tag'), at('ship-it'));
  project.move(at('ship-it'), at('make-tag'));
  project.commit('Reuse', { [`${at('ship-it')}/SKILL.md`]: skill('y', source('deploying')) });
  expect(fixes(project, '--only', 'stale-symbol')).toEqual(['cut-tag make-tag safe']);
});

test('an anchor follows the text of its section', () => {
  const page = (...sections: string[]) => `# Ops\n\n${sections.map((one) => `## ${one}\n\n`).join('')}## End\n`;
  const project = repository({
    'ops.md': page('Reset the cache\n\nFlush it.', 'Middle', 'Read the logs\n\nTail them.'),
    'CLAUDE.md': '[a](ops.md#reset-the-cache)\n\n[b](ops.md#read-the-logs)\n',
  });
  project.commit('One', { 'ops.md': page('Reset the database\n\nDrop it.', 'Middle', 'Read all logs\n\nTail them.') });
  project.commit('Two', {
    'ops.md': page('Reset the database\n\nDrop it.', 'Read the live logs\n\nTail them.', 'Read all logs\n\nDownload.'),
  });
  expect(fixes(project)).toEqual(['#reset-the-cache #reset-the-database', '#read-the-logs #read-the-live-logs safe']);
});

test('a name that the encoding may not hold is suggested, and never written', () => {
  const project = repository({
    ...files('ui/menu.ts', 'ui/list.ts'),
    'CLAUDE.md': Buffer.concat([
      Buffer.from([0xcc, 0xe5, 0xed, 0xfe, 10, 10]),
      Buffer.from(naming('ui/menu.ts', 'ui/list.ts')),
    ]),
  });
  project.move('ui/menu.ts', 'ui/menü.ts');
  project.move('ui/list.ts', 'ui/rows.ts');
  expect(fixes(project)).toEqual(['ui/menu.ts ui/menü.ts', 'ui/list.ts ui/rows.ts safe']);
});
