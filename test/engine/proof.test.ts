import { expect, test } from 'vitest';
import { repository, source } from '../support/project.ts';

const outcome = (project) => project.json('fix').findings.map(({ line, check, fix }) => `${line} ${check} ${fix}`);

test('a fix below a line that another fix removes is proved all the same', () => {
  const project = repository({
    'CLAUDE.md':
      '- Keep it short\n- Keep it short\n\n| Part | File |\n|---|---|\n| Rates | `lib/x.py` |\n| On v1.0 | `lib/x.py` |\n',
    'lib/x.py': source('x'),
  });
  project.move('lib/x.py', 'lib/y.py');
  expect(outcome(project)).toEqual(['2 duplicate-memory safe', '6 stale-path safe', '7 stale-path review']);
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(
    '- Keep it short\n\n| Part | File |\n|---|---|\n| Rates | `lib/y.py` |\n| On v1.0 | `lib/x.py` |\n',
  );
});

test('a fix that would add a finding is left for review, and the others run', () => {
  const list = (other: string) =>
    `- Rates are set in \`lib/old.py\`\n- Rates are set in \`lib/new.py\`\n\nSee \`${other}\`.\n`;
  const project = repository({ 'CLAUDE.md': list('lib/a.py'), 'lib/old.py': source('old'), 'lib/a.py': source('a') });
  project.move('lib/old.py', 'lib/new.py');
  project.move('lib/a.py', 'lib/b.py');
  const [harmful, plain] = project.json('fix').findings;
  expect([harmful.fix, plain.fix]).toEqual(['review', 'safe']);
  expect(harmful.evidence.at(-1).text).toMatch(/CLAUDE.md:2 would be reported after it: this repeats/);
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(list('lib/b.py'));
  project.run('fix', '--finding', harmful.id, '--execute');
  expect(project.read('CLAUDE.md')).not.toContain('old.py');
});

test('the fixes of several rules are proved together', () => {
  const rule = (name: string, check: string) =>
    `### ${name}\n\n- **What it checks**: x\n- **Frequency**: weekly\n- **Enforcement**: deterministic\n- **Tool**: harness-gc check --only ${check}\n- **Auto-fix**: true\n\n`;
  const list = (other: string) =>
    `- Rates are set in \`lib/old.py\`\n- Rates are set in \`lib/new.py\`\n\nSee \`${other}\`.\n`;
  const project = repository({
    'HARNESS.md': `## Garbage Collection\n\n${rule('Paths', 'stale-path')}${rule('Repeats', 'duplicate-memory')}`,
    'CLAUDE.md': list('lib/a.py'),
    'lib/old.py': source('old'),
    'lib/a.py': source('a'),
  });
  project.move('lib/old.py', 'lib/new.py');
  project.move('lib/a.py', 'lib/b.py');
  project.run('run', '--execute', '--no-commit');
  expect(project.read('CLAUDE.md')).toBe(list('lib/b.py'));
});

test('a source is mended though its generated copy then differs from it', () => {
  const parts = ['build', 'test', 'lint', 'ship', 'review'].map(
    (part) => `## ${part}\n\n- Always ${part} each module before it is merged.\n\n`,
  );
  const text = (path: string) => `${parts.join('')}- Rates are always set in \`${path}\` and nowhere else.\n`;
  const project = repository({
    'AGENTS.md': text('lib/a.py'),
    'GEMINI.md': `<!-- @generated -->\n${text('lib/a.py')}`,
    'lib/a.py': source('a'),
  });
  project.move('lib/a.py', 'lib/b.py');
  project.run('fix', '--execute');
  expect(project.read('AGENTS.md')).toBe(text('lib/b.py'));
  expect(project.findings('--only', 'drifted-copy')).toHaveLength(1);
});

test.each([
  ['is not named', {}, ['AGENTS.md']],
  ['is ignored', { 'harness-gc.json': '{"ignore": ["CLAUDE.md"]}' }, []],
])('a fix stays safe when the twin of its file %s', (_, more, paths) => {
  const text = (path: string) => `Rates are set in \`${path}\`.\n`;
  const project = repository({
    ...more,
    'AGENTS.md': text('lib/a.py'),
    'CLAUDE.md': text('lib/a.py'),
    'lib/a.py': source('a'),
  });
  project.move('lib/a.py', 'lib/b.py');
  project.run('fix', ...paths, '--execute');
  expect([project.read('AGENTS.md'), project.read('CLAUDE.md')]).toEqual([text('lib/b.py'), text('lib/a.py')]);
});
