// Real stores, which are kept beside the checkout and not in it.

import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { treeOf } from '../../support/plans.ts';
import { CHECKOUT, repository } from '../../support/project.ts';

const SAMPLES = join(CHECKOUT, '../shared/samples/twining');
const folders = fs.existsSync(SAMPLES) ? fs.readdirSync(SAMPLES).filter((name) => !name.includes('.')) : ['none'];
const at = (result: object, path: string) => path.split('.').reduce((value, key) => value?.[key], result);

describe.skipIf(!fs.existsSync(SAMPLES))('the sample stores', () => {
  test.each(folders)('%s', (folder) => {
    const source = join(SAMPLES, folder);
    const expected = JSON.parse(fs.readFileSync(join(source, 'expected.json'), 'utf8'));
    const tree = fs.existsSync(join(source, 'tree.txt'))
      ? fs.readFileSync(join(source, 'tree.txt'), 'utf8').trim().split('\n')
      : [];
    const own = fs
      .readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.startsWith('.twining/') && fs.statSync(join(source, path)).isFile());
    const project = repository(
      Object.fromEntries([
        ...tree.map((path) => [path, '']),
        ...own.map((path) => [path, fs.readFileSync(join(source, path))]),
      ]),
    );
    const run = (...flags: string[]) => project.json('store', 'housekeeping', '--now', expected.evaluated_at, ...flags);
    const compare = (result: object, { retain_recent: _, ...counts }: Record<string, unknown>, suffix = '') => {
      for (const [key, count] of Object.entries(counts)) {
        expect([key, at(result, key)]).toEqual([
          key,
          count === 'present' ? expect.stringContaining('files-backend') : (expected.safer[key + suffix] ?? count),
        ]);
      }
    };

    const repairs = ['--dedup-relations', '--repair-entity-scopes', '--repair-index'];
    const { exit, result } = run(...repairs);
    expect([exit, result.backend]).toEqual([0, expected.backend]);
    compare(result, expected.upstream_preview);
    compare(run('--archive').result, expected.upstream_preview_with_archive, ' (archive: true)');
    const review = run('--staleness-review', '--amend-candidates').result;
    compare(review, expected.upstream_preview_with_tree ?? {});
    const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);
    expect({
      stale_provisionals: idsOf(result.stale_provisionals.items),
      graph_pruned: idsOf(result.graph_pruned.items),
      superseded_backfill: result.superseded_backfill.items,
      staleness_review: idsOf(review.staleness_review.candidates),
    }).toMatchObject(expected.ids);

    // Far fewer files than the tree has, and all that can change.
    const stateOf = () => treeOf(project.path('.twining'), 'none');
    const before = stateOf();
    const done = run(...repairs, '--execute');
    expect(done.result.planned).toEqual(result.planned);
    for (const kept of expected.must_stay_unchanged ?? [])
      expect(done.plan.filter(({ path }) => path.startsWith(`.twining/${kept}`))).toEqual([]);
    const live =
      expected.backend === 'files'
        ? project.read('.twining/blackboard.jsonl')
        : fs.readdirSync(project.path('.twining/records/posts'), { recursive: true }).join();
    for (const id of expected.upstream_removals_with_other_detail.ids) expect(live).toContain(id);
    expect(run(...repairs, '--execute').plan).toEqual([]);
    expect(project.run('undo').status).toBe(0);
    expect(stateOf()).toEqual(before);
  });
});
