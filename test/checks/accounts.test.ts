// Texts that tell of another time or another project, beside the same words where they are claims.

import { expect, test } from 'vitest';
import { repository, skill, source } from '../support/project.ts';

const CLAIM = 'Taxes are in `billing/tax.ts`.\n';

function afterDeleting(files) {
  const project = repository({ ...files, 'billing/tax.ts': source('tax'), 'billing/rates.ts': source('rates') });
  project.commit('Drop taxes', { 'billing/tax.ts': null });
  return project.findings();
}

test.each([
  ['docs/billing.md', '', 1],
  ['docs/scratch/billing.md', '', 0],
  ['docs/billing.md', '**Date:** 2025-04-01\n\n', 0],
  ['docs/billing.md', '## Problem\n\n## Non-goals\n\n## 3. Open questions\n\n', 0],
  ['docs/billing.md', '## Problem\n\n## Problem\n\n## Problem\n\n', 1],
])('a reading %s that starts with %j has %i findings', (path, head, count) => {
  expect(afterDeleting({ 'CLAUDE.md': `Read [this](${path}).\n`, [path]: head + CLAIM })).toHaveLength(count);
});

test.each([
  ['.claude/skills', 1],
  ['.claude/skills-deprecated', 0],
  ['.claude/disabled_skills', 0],
])('a skill in %s has %i findings', (folder, count) => {
  expect(afterDeleting({ [`${folder}/pay/SKILL.md`]: skill('pay', CLAIM) })).toHaveLength(count);
});

test.each([
  ['@go run ./tools $@', 0],
  ['@:', 1],
  ['@echo "no target $@"', 1],
])('a catch-all rule that runs %s leaves %i findings', (recipe, count) => {
  const project = repository({ 'CLAUDE.md': 'Run `make prices`.\n', Makefile: `price:\n\techo\n%:\n\t${recipe}\n` });
  expect(project.findings()).toHaveLength(count);
});

test.each([
  ['billing', {}, 1],
  ['packages/codex', {}, 0],
  ['kit', { 'kit/.claude-plugin/plugin.json': '{"name":"kit"}' }, 0],
])('an AGENTS.md in %s has %j beside it and %i findings', (folder, beside, count) => {
  const project = repository({ 'CLAUDE.md': 'Be brief.\n', [`${folder}/AGENTS.md`]: 'Round down.\n', ...beside });
  expect(project.findings()).toHaveLength(count);
});

test.each([
  ['4.0', 0],
  ['4.1', 1],
])('a dependency at 4.3 that is called %s has %i findings', (version, count) => {
  const manifest = (range) => JSON.stringify({ dependencies: { express: range } });
  const project = repository({ 'CLAUDE.md': `We use Express ${version}.\n`, 'package.json': manifest(`${version}.0`) });
  project.commit('Upgrade', { 'package.json': manifest('4.3.0') });
  expect(project.findings()).toHaveLength(count);
});

test('a member of an object is no credential', () => {
  const project = repository({ 'CLAUDE.md': '```js\nsend({\n  token: oauth2Ctx.v3Tk9zQ1x,\n});\n```\n' });
  expect(project.findings('--all', '--only', 'leaked-secret')).toEqual([]);
});
