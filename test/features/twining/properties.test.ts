import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edited, without } from '../../../src/core/apply/content.ts';
import { contentOf } from '../../../src/core/content.ts';
import { eachLine } from '../../../src/core/text/log-lines.ts';
import { TextFile } from '../../../src/core/text/text-file.ts';
import { executePlan } from '../../../src/engine/apply.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { planHousekeeping } from '../../../src/features/twining/housekeeping/plan.ts';
import { jsonEdit } from '../../../src/formats/json-edit.ts';
import { treeOf } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';
import {
  ARCHIVE,
  BOARD,
  day,
  decision,
  ENTITIES,
  entity,
  filesBackend,
  INDEX,
  jsonIn,
  junk,
  lines,
  linesIn,
  METRICS,
  post,
  RELATIONS,
  relation,
  sqliteBackend,
} from '../../support/store.ts';

const seed = 7;
const one = fc.constantFrom;
const time = fc.integer({ min: 1, max: 29 }).map(day);
const idOf = (kind: string) => fc.nat(5).map((at) => `${kind}${at}`);
const numbered = (kind: string, fields, make) =>
  fc.array(fields, { maxLength: 12, size: 'max' }).map((all) => all.map((more, at) => make(`${kind}${at}`, more)));

const records = fc.record({
  posts: numbered(
    'p',
    fc.record({
      entry_type: one('finding', 'finding', 'warning', 'decision'),
      summary: one('A', 'Ä|'),
      timestamp: time,
      status: one(undefined, undefined, 'resolved'),
      relates_to: fc.option(fc.tuple(idOf('p')), { nil: undefined, freq: 2 }),
    }),
    post,
  ),
  decisions: numbered(
    'd',
    fc.record({ status: one('active', 'provisional'), timestamp: time, supersedes: fc.option(idOf('d')) }),
    decision,
  ),
  entities: numbered('e', one('a', 'b', 'b,a', undefined), entity),
  relations: numbered('r', fc.tuple(idOf('e'), one('e0', 'e1')), (id, [source, target]) =>
    relation(id, source, target),
  ),
});
const options = fc.record({
  ...Object.fromEntries(
    [
      'archive',
      'promoteProvisionals',
      'stalenessReview',
      'mergeSweep',
      'dedupRelations',
      'amendCandidates',
      'compactArchives',
      'repairEntityScopes',
      'repairIndex',
    ].map((name) => [name, fc.boolean()]),
  ),
  staleDays: fc.nat(30),
  metricsRetentionDays: fc.nat(30),
});

/** Counts what the files hold, with no help from the product. */
function census(project: Project, isSqlite: boolean) {
  const folder = (name: string) => {
    const path = project.path(`.twining/${name}`);
    const names = fs.existsSync(path) ? fs.readdirSync(path, { recursive: true, encoding: 'utf8' }) : [];
    return names
      .filter((file) => /(?<!index)\.json$/.test(file))
      .map((file) => jsonIn(project, `.twining/${name}/${file}`));
  };
  const decisions = folder(isSqlite ? 'records/decisions' : 'decisions');
  const entities = isSqlite ? folder('records/graph/entities') : jsonIn(project, ENTITIES);
  const archive = linesIn(project, ARCHIVE);
  return {
    posts: (isSqlite ? folder('records/posts') : linesIn(project, BOARD)).filter(({ id }) => id.startsWith('p')),
    archive: archive.filter(({ id }) => id.startsWith('p')),
    counts: {
      archived: archive.filter(({ id, dismissed }) => id.startsWith('p') && !dismissed).length,
      deduplicated: archive.filter(({ dismissed }) => dismissed).length,
      promoted: decisions.filter(({ promoted_at }) => promoted_at).length,
      linked: decisions.filter(({ superseded_by }) => superseded_by).length,
      entities: -entities.length,
      scopes: entities.filter(({ updated_at }) => updated_at !== day(1)).length,
      relations: -(isSqlite ? folder('records/graph/relations') : jsonIn(project, RELATIONS)).length,
      metrics: -linesIn(project, METRICS).length,
      junk: -archive.filter(({ id }) => id === 'junk').length,
      indexed: isSqlite ? 0 : jsonIn(project, INDEX).length,
    },
  };
}

test('promise 2, promise 12, promise 17: the preview is what happens, no entry is lost, a second run is empty, and undo restores every byte', async () => {
  const totals: Record<string, number> = {};
  const property = fc.asyncProperty(
    records,
    options,
    fc.boolean(),
    fc.nat(4),
    fc.array(time),
    async (all, asked, isSqlite, retained, times) => {
      const project = new Project({
        ...(isSqlite
          ? sqliteBackend(all)
          : { ...filesBackend(all), '.twining/decisions/hidden.json': JSON.stringify(decision('hidden')) }),
        '.twining/config.yml': `archive:\n  retain_recent: ${retained}\n`,
        [METRICS]: lines(...times.map((timestamp) => ({ timestamp }))),
        [ARCHIVE]: lines(...times.slice(0, 2).map(() => junk('junk'))),
      });
      const where = { cwd: project.root, env: project.env, now: new Date('2026-06-30T12:00:00Z') };
      const [tree, before] = [treeOf(project.root, 'none'), census(project, isSqlite)];
      const { planned } = (await planHousekeeping(where, asked)).result(false);
      const { root, plan } = await planHousekeeping(where, asked);
      if (plan.operations.length > 0) await executePlan({ ...where, root, plan, command: 'test', summary: 'Test' });

      const after = census(project, isSqlite);
      const done = Object.fromEntries(
        Object.entries(after.counts).map(([key, count]) => [key, count - before.counts[key] || 0]),
      );
      expect(done).toEqual({
        archived: planned.archived.count,
        deduplicated: planned.deduplicated.removed,
        promoted: planned.promoted_provisionals.count,
        linked: planned.superseded_backfill.fixed,
        entities: planned.graph_pruned.removed,
        scopes: planned.entity_scope_repair?.repaired ?? 0,
        relations: planned.relation_dedup?.removed ?? 0,
        metrics: planned.metrics_rotated.removed,
        junk: planned.archive_compaction?.total_junk ?? 0,
        indexed: planned.index_repair?.repaired ?? 0,
      });
      for (const [key, count] of Object.entries(done)) totals[key] = (totals[key] ?? 0) + count;
      const byId = (posts) => posts.map(({ dismissed: _, ...rest }) => rest).sort((a, b) => a.id.localeCompare(b.id));
      expect(byId([...after.posts, ...after.archive])).toEqual(byId(before.posts));
      // The audit post of a compaction takes a place among the newest entries.
      expect(
        (await planHousekeeping(where, { ...asked, archive: asked.archive && done.junk === 0 })).plan.operations,
      ).toEqual([]);
      if (plan.operations.length > 0) await undoRun(project);
      // The folder that an audit post made stays, or the server would keep that post.
      const posts = '.twining/records/posts';
      expect({ ...treeOf(project.root, 'none'), [posts]: '' }).toEqual({ ...tree, [posts]: '' });
    },
  );
  await fc.assert(property, { seed, numRuns: 80 });
  expect(Object.entries(totals).filter(([, count]) => count === 0)).toEqual([]);
});

test('lines and cuts are the same however a log is split into chunks', () => {
  const text = fc.string({ unit: one('a', 'é', '\n', '\r\n', '{}') });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 5 }), fc.array(fc.boolean()), (whole, size, going) => {
      const bytes = Buffer.from(whole);
      const content = () =>
        Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
      const [seen, cuts] = [[], []];
      eachLine('log', content, ({ buffer, from, to, start, end, number }) => {
        seen.push(buffer.toString('utf8', from, to));
        if (going[number - 1]) cuts.push(start, end);
      });
      const expected = whole.match(/[^\n]*\n|[^\n]+/g) ?? [];
      expect(seen).toEqual(expected.map((line) => line.replace(/\r?\n/, '')));
      expect(Buffer.concat([...without('log', content, cuts)()]).toString()).toBe(
        expected.filter((_, at) => !going[at]).join(''),
      );
    }),
    { seed, numRuns: 300 },
  );
});

test('an edit of JSON gives the new value in the layout of the file', () => {
  const value = fc
    .dictionary(one('a', 'b', 'é', '😀'), fc.jsonValue({ maxDepth: 2 }))
    .map((one) => JSON.parse(JSON.stringify(one)));
  const saved = one(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n`),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  );
  fc.assert(
    fc.property(value, value, one(0, 2, '\t'), saved, (old, changes, indent, save) => {
      const [before, after] = [
        { keep: 1, ...old },
        { keep: 1, ...old, ...changes, b: undefined },
      ];
      const file = new TextFile('a.json', save(JSON.stringify(before, null, indent)));
      const edits = jsonEdit(file, before, after).flatMap((operation) => operation.edits);
      const result = new TextFile('a.json', Buffer.concat([...edited('a.json', contentOf(file.bytes), edits)()]));
      const parsed = JSON.parse(result.text);
      expect(parsed).toEqual(after);
      expect(Buffer.from(result.bytes).equals(save(JSON.stringify(parsed, null, indent)))).toBe(true);
    }),
    { seed, numRuns: 500 },
  );
});
