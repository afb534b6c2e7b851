// Each name that binds to built-in checks has a project in which its rule fails.

import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHECKOUT, type Files, json, type Project, repository, source } from '../../support/project.ts';
import { entry, log, NOW, promoted } from '../../support/reflections.ts';
import { serve } from '../../support/registry.ts';
import { harness, rule, runAsync, statuses } from '../../support/rules.ts';

const SNAPSHOT = { 'observability/snapshots/2025-06-01-snapshot.md': '# Snapshot\n' };
const AGED = { 'REFLECTION_LOG.md': log(entry('2025-01-05', 'The cache is cold')) };
const RECURRING = {
  'REFLECTION_LOG.md': log(
    entry('2026-03-01', 'The redis eviction policy dropped session keys without a TTL on staging'),
    entry('2026-03-09', 'Printing invoices needs fonts'),
    entry('2026-04-01', 'Session keys without a TTL were dropped again by redis eviction'),
  ),
};
const moved = (file: string): Files[] => [
  { [file]: 'Read `src/old.ts` first.\n', 'src/old.ts': source('a') },
  { 'src/old.ts': null, 'src/new.ts': source('a') },
];
const modules = (names: string[]) => Object.fromEntries(names.map((name) => [`src/${name}.ts`, 'export {};\n']));
const CONSTRAINT = `\n## Constraints\n\n${rule('No secrets in source', { Enforcement: 'unverified' })}\n`;

/** The commits of each. A text under `+` is added to the file of rules. */
const FAILING: Record<string, Files[]> = {
  'Documentation freshness': moved('README.md'),
  'Stale documentation check': moved('CLAUDE.md'),
  'Stale AGENTS.md': [AGED],
  'Reflection log aged-out review': [AGED],
  'Reflection log archival of promoted entries': [
    { 'REFLECTION_LOG.md': log(promoted('2026-01-05', 'no promotion (too rare)')) },
  ],
  'Reflection-driven regression detection': [RECURRING],
  'Reflection patterns': [RECURRING],
  'Snapshot staleness': [SNAPSHOT],
  'Observability archive': [SNAPSHOT],
  'Redirect sunset': [{ 'docs/old.md': '<!-- redirect-sunset: 2026-01-01 -->\n' }],
  'Affordance review staleness': [
    { '+': '\n## Affordances\n\n### gh\n\n- **Mode**: cli\n- **Last reviewed**: 2025-01-01\n' },
  ],
  'Onboarding document staleness': [{ 'ONBOARDING.md': 'Hello\n', 'AGENTS.md': 'One\n' }, { 'AGENTS.md': 'Two\n' }],
  'Convention file sync': [{ '.cursor/rules/all.mdc': 'Be kind\n' }, { '+': CONSTRAINT }],
  'Command-prompt sync': [
    { 'commands/ship.md': 'One\n', '.github/prompts/ship.prompt.md': 'One\n' },
    { 'commands/ship.md': 'Two\n' },
  ],
  'Objection record freshness': [
    { 'docs/superpowers/specs/2026-01-01-cart.md': 'One\n', 'docs/superpowers/objections/cart.md': 'None\n' },
    { 'docs/superpowers/specs/2026-01-01-cart.md': 'Two\n' },
  ],
  'Secret scanner operational': [{ '+': CONSTRAINT }],
  'Convention drift': [
    { ...modules(['cart-item', 'OrderLine']), 'harness-gc.json': json({ naming: { src: 'kebab-case' } }) },
  ],
  'Dead code': [{ ...modules(['index', 'forgotten']), 'package.json': json({ main: 'src/index.ts' }) }],
  'Layer boundary compliance': [
    {
      'ui/a.ts': 'export {};\n',
      'core/b.ts': "import '../ui/a';\n",
      'harness-gc.json': json({ layers: ['ui', 'core'] }),
    },
  ],
  'File size growth': [{ 'src/long.ts': 'work();\n'.repeat(501) }],
  'Dependency currency': [{ 'package.json': json({ dependencies: { 'left-behind': '^1.0.0' } }) }],
};

async function withRegistry(project: Project) {
  const releases = {
    'dist-tags': { latest: '4.0.0' },
    versions: { '1.0.0': {}, '4.0.0': {} },
    time: { '1.0.0': '2020-01-01T00:00:00Z', '4.0.0': '2026-01-01T00:00:00Z' },
  };
  const { url } = await serve((_, response) => response.end(JSON.stringify(releases)));
  Object.assign(project.env, { npm_config_registry: url, PIP_INDEX_URL: url });
  return project;
}

test.each(Object.entries(FAILING))('%s fails where it should, and not in an empty project', async (name, commits) => {
  const project = await withRegistry(repository({ 'HARNESS.md': harness(rule(name, { Tool: 'file date check' })) }));
  expect(statuses(await runAsync(project, ...NOW))[name]).toMatch(/^(?:passed|skipped)$/);
  for (const { '+': added = '', ...files } of commits)
    project.commit('Decay', { ...files, 'HARNESS.md': project.read('HARNESS.md') + added });
  expect((await runAsync(project, ...NOW)).result.rules).toMatchObject([{ binding: 'check', status: 'findings' }]);
});

test('a rule has only its own subject, and is skipped where that does not exist', () => {
  const names = [
    'Snapshot staleness',
    'Redirect sunset',
    'Command-prompt sync',
    'Convention file sync',
    'Onboarding document staleness',
    'Template currency',
  ];
  const project = repository({
    'HARNESS.md': harness(...names.map((name) => rule(name))),
    'AGENTS.md': 'Be kind\n',
    ...SNAPSHOT,
  });
  expect(Object.values(statuses(project.json('run', ...NOW)))).toEqual([
    'findings',
    'skipped',
    'skipped',
    'skipped',
    'skipped',
    'skipped',
  ]);
});

test('a limit in the text of a rule is used', () => {
  const sized = (text: string) =>
    repository({
      'HARNESS.md': harness(rule('File size growth', { 'What it checks': text })),
      'src/a.ts': 'work();\n'.repeat(600),
    });
  expect(sized('No file is over 1,000 lines').json('run').findings).toEqual([]);
  expect(sized('No file is over 300 lines').json('run').findings).toMatchObject([
    { message: 'this file has 600 lines, and the limit is 300' },
  ]);
});

const SAMPLES = join(CHECKOUT, '../shared/samples/harness');

describe.skipIf(!fs.existsSync(SAMPLES))('the files of real adopters', () => {
  test('every rule ends in a status with its reason, and three in four bind to a check that can fail', async () => {
    const [, ...rows] = fs
      .readFileSync(join(SAMPLES, 'index.tsv'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split('\t'));
    const adopted = [];
    for (const [folder = '', , , , , live] of rows) {
      const paths = fs
        .readdirSync(join(SAMPLES, folder), { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('.md'));
      const project = await withRegistry(
        repository(
          Object.fromEntries(
            paths.map((path) => [path.replace('_CLAUDE', 'CLAUDE'), fs.readFileSync(join(SAMPLES, folder, path))]),
          ),
        ),
      );
      const { rules } = (await runAsync(project, ...NOW)).result;
      expect(rules).toHaveLength(Number(live));
      for (const { status, reason, checks, findings } of rules) {
        const hasRun = checks.some((check) => check.status !== 'skipped');
        if (status === 'failed') expect(reason).toMatch(/^tool not found/);
        else
          expect({ hasRun, hasReason: reason !== undefined, hasFindings: findings.length > 0 }).toEqual({
            hasRun: status !== 'skipped',
            hasReason: status === 'skipped',
            hasFindings: status === 'findings',
          });
      }
      if (folder !== 'template') adopted.push(...rules);
    }
    const bound = adopted.filter(({ binding, name }) => binding === 'check' && name in FAILING);
    expect(bound.length / adopted.length).toBeGreaterThanOrEqual(0.75);
  });
});
