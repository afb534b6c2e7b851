// One small project for each kind of failure that people have reported, first healthy and then broken.

import { expect, test } from 'vitest';
import { json, repository, source } from '../support/project.ts';

const told = (finding) => [finding.message, ...finding.evidence.map(({ text }) => text)].join('\n');

test('a removed script is not kept alive by a dependency of its name', () => {
  const manifest = (scripts) => json({ scripts, dependencies: { trace: '1.0.0' } });
  const project = repository({
    'AGENTS.md': 'Run `npm run trace`.\n',
    'package.json': manifest({ trace: 'node t.js' }),
  });
  expect(project.findings()).toEqual([]);
  const removal = project.commit('Drop the script', { 'package.json': manifest({}) });
  expect(project.findings()).toEqual(['AGENTS.md:1 error stale-command trace']);
  expect(project.json('check').findings[0].evidence[0].commit).toBe(removal);
});

test('a class that was split is gone, whatever the changelog says', () => {
  const project = repository({
    'AGENTS.md': '- `shop/cart.py` holds `CartModel`.\n- `shop/pricing_rules.py` holds the discounts.\n',
    'shop/cart.py': 'class CartModel:\n    pass\n',
    'shop/pricing_rules.py': source('pricing'),
  });
  expect(project.findings()).toEqual([]);
  const split = project.commit('Split the cart', {
    'shop/cart.py':
      '# CartModel lived here.\nclass Basket:\n    pass\nclass Totals:\n    pass\nclass Checkout:\n    pass\n',
    'CHANGELOG.md': '- Split class CartModel\n',
  });
  project.move('shop/pricing_rules.py', 'shop/discounts.py');
  expect(project.findings()).toEqual([
    'AGENTS.md:1 error stale-symbol CartModel',
    'AGENTS.md:2 error stale-path shop/pricing_rules.py -> shop/discounts.py (safe)',
  ]);
  expect(project.json('check').findings[0].evidence[0].commit).toBe(split);
});

test("a stated minimum lies below the manifest's", () => {
  const manifest = (node, pnpm) => json({ engines: { node }, packageManager: `pnpm@${pnpm}` });
  const project = repository({
    'AGENTS.md': 'You need Node.js 18+ and pnpm 9.4+.\n',
    'package.json': manifest('>=18', '9.4.0'),
  });
  expect(project.findings()).toEqual([]);
  project.commit('Raise the floor', { 'package.json': manifest('>=22.12.0', '11.2.0') });
  expect(project.findings()).toEqual([
    'AGENTS.md:1 error stale-version 18 -> 22.12 (review)',
    'AGENTS.md:1 error stale-version 9.4 -> 11.2 (review)',
  ]);
  expect(project.json('check').findings[0].message).toBe(
    'this says Node.js 18 or later, but package.json needs >=22.12.0',
  );
});

test('hooks on several events run a script that is gone', () => {
  const on = (...commands) => [{ hooks: commands.map((command) => ({ type: 'command', command })) }];
  const state = 'node .claude/hooks/state.cjs';
  const project = repository({
    '.claude/settings.json': json({
      hooks: { PreToolUse: on('python3 .claude/hooks/guard.py'), PostToolUse: on(state, 'echo done'), Stop: on(state) },
    }),
    '.claude/hooks/state.cjs': source('state'),
    '.claude/hooks/guard.py': source('guard'),
  });
  expect(project.findings()).toEqual([]);
  project.commit('Drop the hooks', { '.claude/hooks/state.cjs': null, '.claude/hooks/guard.py': null });
  const { findings } = project.json('check');
  expect(findings.map(({ message, fix }) => `${message} (${fix})`)).toEqual([
    'the PreToolUse hook runs .claude/hooks/guard.py, which is gone, so it blocks every tool call that it matches (review)',
    'the PostToolUse hook runs .claude/hooks/state.cjs, which is gone (review)',
    'the Stop hook runs .claude/hooks/state.cjs, which is gone (review)',
  ]);
  expect(project.json('fix', '--finding', findings[1].id, '--finding', findings[2].id, '--execute').executed).toBe(
    true,
  );
  expect(project.read('.claude/settings.json')).toBe(
    json({ hooks: { PreToolUse: on('python3 .claude/hooks/guard.py'), PostToolUse: on('echo done') } }),
  );
});

test("a rule's glob names a folder that moved, and so does its generated mirror", () => {
  const mirror = '---\napplyTo: "review/axes/**"\n---\n<!-- Generated from .claude/rules. Do not edit. -->\nBe fair.\n';
  const project = repository({
    '.claude/rules/review.md': '---\npaths:\n  - "review/axes/**"\n  - "src/**"\n---\nBe fair.\n',
    '.github/instructions/review.instructions.md': mirror,
    'review/axes/speed.md': source('speed'),
    'src/a.ts': source('a'),
  });
  expect(project.findings()).toEqual([]);
  const move = project.move('review/axes', 'guides/axes');
  expect(project.findings()).toEqual([
    '.claude/rules/review.md:3 error dead-glob review/axes/** -> guides/axes/** (safe)',
  ]);
  const [finding] = project.json('check').findings;
  expect(told(finding)).toMatch(
    /other globs still match[\s\S]*live under guides\/axes\/[\s\S]*review\.instructions\.md/,
  );
  expect(finding.evidence[0].commit).toBe(move);
  expect(project.json('fix', '--execute').plan).toEqual([{ op: 'edit', path: '.claude/rules/review.md' }]);
});

test('an import was written from the root, and resolves from its own file', () => {
  const project = repository({ '.claude/CLAUDE.md': '@../notes/style.md\n', 'notes/style.md': 'Be brief.\n' });
  expect(project.findings()).toEqual([]);
  project.commit('Shorten', { '.claude/CLAUDE.md': '@notes/style.md\n' });
  expect(project.findings()).toEqual([
    '.claude/CLAUDE.md:1 error broken-import notes/style.md -> ../notes/style.md (safe)',
  ]);
  expect(project.json('check').findings[0].message).toContain('.claude/notes/style.md');
});

test('two files repeat one set of rules, and one workflow has drifted', () => {
  const steps = [
    'Open a branch for the change',
    'Write the failing test first',
    'Make the suite pass',
    'Update the manual',
  ];
  const rules = (list) =>
    `## Workflow\n\n${list.map((step, at) => `${at + 1}. ${step}\n`).join('')}\n## Safety\n\n- Never upload customer data\n- Always keep the disclaimer\n`;
  const long = `# Project\n\n## Routing\n\n${source('route').replace(/^(?=.)/gm, '- ')}\n`;
  const project = repository({ 'CLAUDE.md': long + rules(steps), 'AGENTS.md': rules(steps) });
  expect(project.findings()).toEqual([]);
  project.commit('Add a step', { 'CLAUDE.md': long + rules([...steps, 'Regenerate the catalogue']) });
  expect(project.findings()).toEqual(['CLAUDE.md:32 warning drifted-copy AGENTS.md']);
  expect(told(project.json('check').findings[0])).toMatch(
    /"Workflow": only CLAUDE.md:32 has "Regenerate the catalogue"\nthe same in both: "Safety"\n.*@AGENTS.md/,
  );
});

test("the end of AGENTS.md lies beyond Codex's budget", () => {
  const text = `# Rules\n${`${'x'.repeat(99)}\n`.repeat(330)}## Testing\nRun the suite.\n`;
  const project = repository({ 'AGENTS.md': text, '.codex/config.toml': 'project_doc_max_bytes = 65536\n' });
  expect(project.findings()).toEqual([]);
  project.commit('Back to the default', { '.codex/config.toml': '\n' });
  expect(project.findings()).toEqual(['AGENTS.md:329 error context-budget AGENTS.md']);
  expect(told(project.json('check').findings[0])).toMatch(/266 bytes over the budget of 32,768[\s\S]*"Testing"/);
});

test("a skill's description has a colon and no quotes", () => {
  const skill = (description) => ({
    'skills/plan/SKILL.md': `---\nname: plan\ndescription: ${description}\n---\nPlan.\n`,
  });
  const project = repository(skill('"Use when: the work is large"'));
  expect(project.findings()).toEqual([]);
  project.commit('Unquote', skill('Use when: the work is large'));
  expect(project.findings()).toEqual(['skills/plan/SKILL.md:3 warning invalid-skill description (safe)']);
  expect(told(project.json('check').findings[0])).toContain('Claude Code still reads it');
  project.run('fix', '--execute');
  expect(project.read('skills/plan/SKILL.md')).toBe(Object.values(skill('"Use when: the work is large"'))[0]);
});
