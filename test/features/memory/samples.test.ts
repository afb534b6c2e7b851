// Real logs and harnesses, which are kept beside the checkout and not in it.

import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TextFile } from '../../../src/core/text/text-file.ts';
import { readHarness } from '../../../src/formats/harness-md/harness.ts';
import { CHECKOUT, repository } from '../../support/project.ts';
import { bytesOf } from '../../support/reflections.ts';

const SAMPLES = join(CHECKOUT, '../shared/samples/harness');
const isThere = fs.existsSync(SAMPLES);
const [columns = [], ...rows] = isThere
  ? fs
      .readFileSync(join(SAMPLES, 'index.tsv'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split('\t'))
  : [];
const samples = rows.map((cells) => Object.fromEntries(columns.map((column, at) => [column, cells[at]])));

function copyOf(folder: string) {
  const paths = fs
    .readdirSync(join(SAMPLES, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'));
  return repository(
    Object.fromEntries(
      paths.map((path) => [path.replace('_CLAUDE', 'CLAUDE'), fs.readFileSync(join(SAMPLES, folder, path))]),
    ),
  );
}

describe.skipIf(!isThere)('the samples', () => {
  test.each(samples)('$folder has the counts of the index, and its archival is undone to the byte', (sample) => {
    const project = copyOf(sample.folder);
    const { items } = readHarness(new TextFile('HARNESS.md', project.bytes(sample.harness_path)));
    const count = (kind, isLive) => items.filter((item) => item.kind === kind && item.isLive === isLive).length;
    const read = (...args) => project.json('reflections', 'read', '--all', ...args).result.entries;
    const [before, entries] = [bytesOf(project), read()];
    const { result, executed } = project.json('reflections', 'archive', '--execute');
    const found = {
      live_rules: count('rule', true),
      disabled_rules: count('rule', false),
      constraints: count('constraint', true),
      disabled_constraints: count('constraint', false),
      reflection_entries: entries.length,
      fragments: entries.filter(({ file }) => file.startsWith('reflections/active/')).length,
      promoted_lines: result.archived.length + result.refused.length,
      promoted_verified: result.archived.length,
    };
    expect(found).toEqual(Object.fromEntries(Object.keys(found).map((key) => [key, Number(sample[key])])));
    if (!executed) return;
    expect(project.json('reflections', 'archive').plan).toEqual([]);
    expect(
      read('--include-archived')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(entries.map(({ id }) => id).sort());
    project.run('undo');
    expect(bytesOf(project)).toEqual(before);
  });

  test('after archival, the aggregate is what its fragments would give', () => {
    const project = copyOf('ai-literacy-superpowers');
    project.run('reflections', 'archive', '--execute');
    const aggregate = project.read('REFLECTION_LOG.md');
    const bodies = fs
      .readdirSync(project.path('reflections/active'))
      .sort()
      .map((name) => project.read(`reflections/active/${name}`).trim());
    expect(aggregate.slice(aggregate.indexOf('\n---\n') + 1)).toBe(bodies.map((body) => `---\n\n${body}\n`).join('\n'));
  });

  test.each(['ai-literacy-exemplar', 'ai-literacy-superpowers'])('the gap in cost data recurs in %s', (folder) => {
    const [first] = copyOf(folder).json('check', '--only', 'assessment-gap').findings;
    expect(first.message).toMatch(/an earlier assessment also had: .*cost/i);
  });
});
