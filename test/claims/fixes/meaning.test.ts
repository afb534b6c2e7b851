import fs from 'node:fs';
import { expect, test } from 'vitest';
import { json, repository, skill, source } from '../../support/project.ts';

test('a repeated bullet goes by itself only right after its twin', () => {
  const kept = [
    '## Umzug\n\n- Sicherung der Daten anlegen\n- Schema ändern\n- Sicherung der Daten anlegen\n',
    '## Teams\n\n- **Mobile**\n- Tag the owner early\n- **Web**\n- Tag the owner early\n',
  ].join('\n');
  const style = (times: number) => `\n## Style\n\n${'- Name things plainly\n'.repeat(times)}`;
  const project = repository({ 'CLAUDE.md': kept + style(2) });
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(kept + style(1));
  expect(project.findings()).toEqual(['CLAUDE.md:5 warning duplicate-memory Sicherung der Daten anlegen (review)']);
});

test.skipIf(process.platform === 'win32')('a hook that lost its executable bit is switched on only when asked', () => {
  const hooks = ['./bin/off.sh', './bin/new.sh'].map((command) => ({ type: 'command', command }));
  const project = repository({
    'bin/off.sh': source('off'),
    'bin/new.sh': source('new'),
    '.claude/settings.json': json({ hooks: { Stop: [{ hooks }] } }),
  });
  for (const mode of [0o755, 0o644]) {
    fs.chmodSync(project.path('bin/off.sh'), mode);
    project.commit('Mode');
  }
  expect(project.json('check', '--only', 'broken-hook').findings.map(({ fix }) => fix)).toEqual(['review', 'safe']);
});

const entry = (task: string, quote: string) =>
  `---\n\n- **Date**: 2026-03-01\n- **Task**: ${task}\n- **Surprise**: About ${task}\n- **Promoted**: 2026-03-02 → AGENTS.md STYLE: "${quote}"\n\n`;

test('a lesson is not archived when the instructions ban it, and the section after the last entry stays', () => {
  const denied = [
    'mock the clock',
    'Secrets loggen',
    'squash merges',
    'skip the linter',
    'vendor each tool',
    'push on Fridays',
  ];
  const said = ['freeze time instead', 'Never log tokens', 'Pin each action'];
  const project = repository({
    'AGENTS.md': [
      '## STYLE\n',
      "- Don't mock the clock; freeze time instead.",
      '- Niemals Secrets loggen.',
      '- Squash merges are forbidden.',
      '- Never log tokens.',
      '- Do not, on any account, skip the linter.',
      '- ~~Vendor each tool.~~',
      '- Pin each action, not its tag.\n',
      'Avoid:\n',
      '- Push on Fridays.\n',
    ].join('\n'),
    'REFLECTION_LOG.md': `# Log\n\n${[...denied, ...said].map((quote, at) => entry(`job ${at}`, quote)).join('')}## Pflege\n\nKurz halten.\n`,
  });
  project.run('fix', '--only', 'promoted-reflection', '--execute');
  const log = project.read('REFLECTION_LOG.md');
  expect([...denied, ...said].filter((quote) => log.includes(quote))).toEqual(denied);
  expect(log).toMatch(/"push on Fridays"\n\n## Pflege\n\nKurz halten.\n$/);
});

test('a misplaced skill that a script reads is reported with that script, and not moved', () => {
  const project = repository({
    '.claude/skills/audit.md': skill('audit'),
    '.claude/skills/draft.md': skill('draft'),
    'scripts/nightly.sh': '#!/bin/sh\nagent < .claude/skills/audit.md\n',
  });
  const { findings } = project.json('check', '--all', '--only', 'invalid-skill');
  expect(Object.fromEntries(findings.map(({ severity, fix, evidence }) => [severity, [fix, evidence]]))).toEqual({
    info: [undefined, [{ text: 'if you move it, change its path in scripts/nightly.sh:2 too' }]],
    warning: ['review', []],
  });
});

test('a version that its line repeats has no fix, which would hide the repeat', () => {
  const project = repository({
    '.nvmrc': '18\n',
    'CLAUDE.md': '- Node 18, image `node:18-slim`\n\nRequires Node 18.\n',
  });
  project.commit('Bump', { '.nvmrc': '22\n' });
  const { findings } = project.json('check', '--only', 'stale-version');
  expect(findings.map(({ fix }) => fix)).toEqual([undefined, 'review']);
  expect(findings[0].evidence.at(-1).text).toBe('node:18-slim on the same line has to change with it');
});

test('the sources of generated instructions are mended with them', () => {
  const paths = ['AGENTS.md', '.rulesync/rules/main.md', '.ruler/style.md'];
  const project = repository({
    ...Object.fromEntries(paths.map((path) => [path, 'See `app/cart.rb`.\n'])),
    'app/cart.rb': source('cart'),
  });
  project.move('app/cart.rb', 'app/basket.rb');
  project.run('fix', '--execute');
  expect(paths.map((path) => project.read(path))).toEqual(paths.map(() => 'See `app/basket.rb`.\n'));
});
