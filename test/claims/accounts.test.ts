// Texts that tell of another time or another project, beside the same words where they are claims.

import { expect, test } from 'vitest';
import { findingsInProcess } from '../support/claims.ts';
import { repository, skill, source } from '../support/project.ts';

const CLAIM = 'Taxes are in `billing/tax.ts`.\n';

function afterDeleting(files) {
  const project = repository({ ...files, 'billing/tax.ts': source('tax'), 'billing/rates.ts': source('rates') });
  project.commit('Drop taxes', { 'billing/tax.ts': null });
  return findingsInProcess(project);
}

test.each([
  ['docs/billing.md', '', 1],
  ['docs/scratch/billing.md', '', 0],
  ['docs/billing-v1.4.0.md', '', 0],
  ['docs/billing.md', '**Date:** 2025-04-01\n\n', 1],
  ['docs/billing.md', '**Status:** proposed\n\n', 0],
  ['docs/handling-incidents.md', '', 1],
])('a reading %s that starts with %j has %i findings', async (path, head, count) => {
  expect(await afterDeleting({ 'CLAUDE.md': `Read [this](${path}).\n`, [path]: head + CLAIM })).toHaveLength(count);
});

test.each([
  ['.claude/skills', 1],
  ['.claude/skills-deprecated', 0],
  ['.claude/disabled_skills', 0],
])('a skill in %s has %i findings', async (folder, count) => {
  expect(await afterDeleting({ [`${folder}/pay/SKILL.md`]: skill('pay', CLAIM) })).toHaveLength(count);
});

test.each([
  ['@go run ./tools $@', 0],
  ['@:', 1],
  ['$(error No target $@)', 1],
  ['@echo "no target $@"', 1],
])('a catch-all rule that runs %s leaves %i findings', async (recipe, count) => {
  const project = repository({ 'CLAUDE.md': 'Run `make prices`.\n', Makefile: `price:\n\techo\n%:\n\t${recipe}\n` });
  expect(await findingsInProcess(project)).toHaveLength(count);
});

test.each([
  ['billing', {}, 1],
  ['packages/codex', {}, 0],
  ['kit', { 'kit/.claude-plugin/plugin.json': '{"name":"kit"}' }, 0],
])('an AGENTS.md in %s has %j beside it and %i findings', async (folder, beside, count) => {
  const project = repository({ 'CLAUDE.md': 'Be brief.\n', [`${folder}/AGENTS.md`]: 'Round down.\n', ...beside });
  expect(await findingsInProcess(project)).toHaveLength(count);
});

test.each([
  ['4.0', 0],
  ['4.1', 1],
])('a dependency at 4.3 that is called %s has %i findings', async (version, count) => {
  const manifest = (range) => JSON.stringify({ dependencies: { express: range } });
  const project = repository({ 'CLAUDE.md': `We use Express ${version}.\n`, 'package.json': manifest(`${version}.0`) });
  project.commit('Upgrade', { 'package.json': manifest('4.3.0') });
  expect(await findingsInProcess(project)).toHaveLength(count);
});

test('a member of an object is no credential', () => {
  const project = repository({ 'CLAUDE.md': '```js\nsend({\n  token: oauth2Ctx.v3Tk9zQ1x,\n});\n```\n' });
  expect(project.findings('--all', '--only', 'leaked-secret')).toEqual([]);
});

test.each([
  ['| Part | Source |\n|---|---|\n| Taxes | `billing/tax.ts` |\n', 1],
  ['| Part | V1 source |\n|---|---|\n| Taxes | `billing/tax.ts` |\n', 0],
  ['| V1 name | Source |\n|---|---|\n| Taxes | `billing/tax.ts` |\n', 1],
])('a reading that says %j has %i findings', async (text, count) => {
  expect(await afterDeleting({ 'CLAUDE.md': 'Read [this](docs/billing.md).\n', 'docs/billing.md': text })).toHaveLength(
    count,
  );
});

test("a link between a site's pages is read as the site serves them", () => {
  const project = repository({
    'site/intro.md': 'See [taxes](../taxes/) and [rates](../rates/).\n',
    'site/taxes.md': 'Taxes.\n',
  });
  expect(project.findings('--docs')).toEqual(['site/intro.md:1 warning stale-link ../rates/']);
});

test.each([
  ['Be brief.', 0],
  ['Look prices up with the catalog MCP server.', 1],
])("one editor's server, beside instructions that say %j, makes %i findings", async (text, count) => {
  const project = repository({
    'CLAUDE.md': `${text}\n`,
    '.claude/settings.json': '{}',
    '.vscode/mcp.json': JSON.stringify({ servers: { catalog: { url: 'https://example.com/mcp' } } }),
  });
  expect((await findingsInProcess(project)).filter((finding) => finding.startsWith('.vscode'))).toHaveLength(count);
});

test("another package's file of the same name is no suggestion", () => {
  const project = repository({
    'packages/shop/AGENTS.md': 'See [the contract](api/contract.yaml).\n',
    'packages/shop/api/shop.yaml': 'a: 1\n',
    'packages/stock/server/spec/contract.yaml': 'b: 2\n',
  });
  expect(project.json('check').findings.map(({ message }) => message)).toEqual([
    'the link to api/contract.yaml leads nowhere',
  ]);
});

test.each([
  ['**Lists:**', '**Code:**', 0],
  ['', '', 1],
])('settings under the labels %j and %j make %i contradictions', async (first, second, count) => {
  const bullet = (label, width) => `- ${label && `${label}\n  `}Indent nested items with ${width} spaces per level.\n`;
  expect(await findingsInProcess(repository({ 'CLAUDE.md': bullet(first, 2) + bullet(second, 4) }))).toHaveLength(
    count,
  );
});

test('the words before a path are read wherever a long paragraph is cut', () => {
  const lines = Array.from({ length: 12 }, (_, at) => {
    const names = '`alpha` `omega` '.repeat(40);
    return `${names}${'a'.repeat(at)} (separate repo: \`acme/kit\`) has \`billing/core/tax.ts\`.\n`;
  });
  expect(
    repository({ 'CLAUDE.md': lines.join('\n'), 'billing/tax.ts': source('tax') }).findings('--only', 'stale-path'),
  ).toEqual([]);
});

test.each([
  ['| File | Fate |\n|---|---|\n| `billing/tax.ts` | Moved to `billing/rates.ts` |\n', 0],
  ['| File | Fate |\n|---|---|\n| `billing/tax.ts` | Calls `billing/rates.ts` |\n', 1],
  ['## Note: no `billing/tax.ts`\n', 0],
  ['It replaces the hand-written `billing/tax.ts`.\n', 0],
])('instructions that say %j have %i findings', async (text, count) => {
  expect(await afterDeleting({ 'CLAUDE.md': text })).toHaveLength(count);
});

test.each([
  ['Prices', ['warning']],
  ['Releases', ['info']],
  ['Checklist', ['info']],
])('a rule that comes again under %s is %j', (heading, severities) => {
  const between = heading === 'Prices' ? '- Show the currency.\n' : `\n## ${heading}\n\n`;
  const rule = '- Always round prices down to whole cents before storing them.\n';
  const project = repository({ 'CLAUDE.md': `## Prices\n\n${rule}${between}${rule}` });
  const { findings } = project.json('check', '--all', '--only', 'duplicate-memory');
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test.each([
  [{}, 0],
  [{ '.gemini/settings.json': '{}' }, 1],
])("Claude Code's skills, beside a GEMINI.md and %j, get %i links", (beside, count) => {
  const files = {
    'CLAUDE.md': 'Be brief.\n',
    'GEMINI.md': '@./CLAUDE.md\n',
    '.claude/skills/pay/SKILL.md': skill('pay'),
  };
  const findings = repository({ ...files, ...beside }).findings('--all', '--only', 'host-gap');
  expect(findings.filter((line) => line.endsWith('(review)'))).toHaveLength(count);
});

test('a namesake that lay elsewhere all along is no suggestion, and one that came later is', () => {
  const suggestionFor = (before, after) => {
    const project = repository({ 'CLAUDE.md': CLAIM, 'billing/tax.ts': source('tax'), ...before });
    project.commit('Drop taxes', { 'billing/tax.ts': null });
    project.commit('Go on', { 'README.md': 'A shop.\n', ...after });
    return project.json('check').findings.map(({ suggestion }) => suggestion);
  };
  const other = { 'reports/yearly/tax.ts': source('report') };
  expect([suggestionFor(other, {}), suggestionFor({}, other)]).toEqual([[undefined], ['reports/yearly/tax.ts']]);
});

test.each([
  ['It reads `billing/core/tax.ts` inside the built JAR.', 0],
  ['It reads `billing/core/tax.ts` inside the container.', 1],
])('a path that never existed, in %j, makes %i findings', async (text, count) => {
  expect(
    await findingsInProcess(repository({ 'CLAUDE.md': `${text}\n`, 'billing/tax.ts': source('tax') })),
  ).toHaveLength(count);
});

test.each([
  ['src/Shop.Template', 0],
  ['src/Shop.Core', 1],
])('instructions in %s have %i findings', async (folder, count) => {
  expect(await afterDeleting({ [`${folder}/AGENTS.md`]: CLAIM })).toHaveLength(count);
});

test.each([
  ['sb_publishable_', 0],
  ['', 1],
])('a key with the prefix %j, twice on a line, makes %i findings', async (prefix, count) => {
  const key = `${prefix}${['q7Zk', '2Lw9', 'Xb4m', 'R8tV', '1nYc', '6Hd3'].join('')}`;
  const text = `Run \`curl -H "apikey: ${key}" -H "Authorization: Bearer ${key}"\`.\n`;
  expect(await findingsInProcess(repository({ 'CLAUDE.md': text }))).toHaveLength(count);
});

test.each([
  'Keep `billing/tax.ts` split into small functions.',
  'Cover `billing/tax.ts` for full branch coverage.',
  '| Before you start, read | Why |\n|---|---|\n| `billing/tax.ts` | Rates |',
  '## Historical data\n\nSee `billing/tax.ts`.',
  '## Achievements\n\nSee `billing/tax.ts`.',
  '**Updated 2026-01-05**\nBe exact. See `billing/tax.ts`.',
])('words that only sound like the past leave an error in %j', async (text) => {
  expect(await afterDeleting({ 'CLAUDE.md': `${text}\n` })).toEqual([expect.stringContaining('error stale-path')]);
});

test("a folder's name in a sentence is not the project's", () => {
  const files = { 'src/db.ts': source('db'), 'lib/server/a.ts': source('a') };
  const project = repository({ ...files, 'CLAUDE.md': '# Shop\n\nThe server code is in `server/src/db.ts`.\n' });
  expect(project.findings()).toEqual([expect.stringContaining('warning stale-path server/src/db.ts')]);
});
