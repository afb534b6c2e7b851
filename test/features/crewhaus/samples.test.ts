import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memoryHash } from '../../../src/features/crewhaus/format/memories.ts';
import { fragmentHash } from '../../../src/features/crewhaus/format/shared-store.ts';
import { harness, hasSample, idOf, linesOf, NOW, SAMPLE, sampleFleet } from '../../support/crewhaus.ts';
import { treeOf } from '../../support/plans.ts';

describe.skipIf(!hasSample)("CrewHaus's own state", () => {
  const expected = hasSample ? JSON.parse(fs.readFileSync(join(SAMPLE, 'expected.json'), 'utf8')) : {};
  const BOT = ['-C', 'support-bot', ...NOW];
  const named = (...shorts: string[]) => shorts.map((short) => `session:${idOf(short)}`);

  test('the sweep deletes four sessions, and its record has the bytes that CrewHaus would write', () => {
    const project = sampleFleet();
    const before = treeOf(project.root);
    const preview = project.json('retention', 'sweep', ...BOT);
    expect(treeOf(project.root)).toEqual(before);
    expect(preview.result.deleted).toEqual(named('a3', 'a5', 'a9', 'ab'));
    expect(project.json('retention', 'purge', '--before', '2026-07-10', ...BOT).result.deleted).toEqual(
      expected.retention.purge.deleted,
    );
    expect(
      project.json('retention', 'sweep', ...BOT, '--now', expected.retention.sweepWhileWindowOpen.at).result
        .keptAuditWindow,
    ).toHaveLength(11);

    expect(project.json('retention', 'sweep', '--execute', ...BOT).plan).toEqual(preview.plan);
    const gone = Object.keys(before).filter((path) => !fs.existsSync(project.path(path)));
    const theirs = expected.retention.afterSweep;
    expect(gone.sort()).toEqual(
      theirs.filesRemoved.filter((path) => !path.includes('a7')).map((path) => `support-bot/${path}`),
    );
    const record = JSON.parse(theirs.auditFileBytes);
    record.payload.deletedSessionIds = named('a3', 'a5', 'a9', 'ab');
    Object.assign(record.payload.counts, { deleted: 4, keptWithinRetention: 6, skipped: 5 });
    const file = `support-bot/.crewhaus/audit/${theirs.auditFile}`;
    expect(project.read(file)).toBe(`${JSON.stringify({ ...record, hash: linesOf(project, file)[0].hash })}\n`);
  });

  test.each(Object.keys(expected.auditVariants ?? {}).filter((key) => key !== 'basis'))(
    'the audit log that is %s',
    (name) => {
      const project = harness();
      fs.cpSync(join(SAMPLE, 'audit-variants', name), project.path('.crewhaus/audit'), { recursive: true });
      const { reasonStartsWith, ...verdict } = expected.auditVariants[name].verify;
      const { exit, result, notes } = project.json('retention', 'verify');
      expect(result).toMatchObject(verdict);
      expect(result.reason?.slice(0, reasonStartsWith.length)).toBe(reasonStartsWith);
      expect([exit, result.likelyCrash ?? false, notes.join().includes('tail not checked')]).toEqual([
        verdict.ok ? 0 : 1,
        ['torn-last-line', 'stale-anchor', 'torn-anchor'].includes(name),
        name === 'no-anchor',
      ]);
    },
  );

  test('a policy that CrewHaus rejects is refused, and so are the two that it misreads', () => {
    const project = harness();
    for (const { text, result } of expected.retentionConfig.cases.slice(1)) {
      const isRefused = result === 'error' || /"pinned"|1893456000\}/.test(text);
      expect([
        text,
        project.write({ '.crewhaus/retention.json': text }).run('retention', 'sweep', ...NOW).status,
      ]).toEqual([text, isRefused ? 3 : 0]);
    }
  });

  test('hashes agree, and a sync moves only what it should, once', () => {
    const { hashVectors, push } = expected.knowledge;
    expect(hashVectors.memory.map(memoryHash)).toEqual(hashVectors.memory.map(({ hash }) => hash));
    expect(hashVectors.fragment.map(({ body }) => fragmentHash(body))).toEqual(
      hashVectors.fragment.map(({ hash }) => hash),
    );
    const project = sampleFleet();
    const { result, notes } = project.json('knowledge', 'sync', '--execute', ...NOW);
    const { pushed, pulled } = result.harnesses[0];
    const theirs = push.map(({ contentHash }) => contentHash);
    // They mask a commit id, and drop a long path.
    expect(pushed.filter(({ contentHash }) => !theirs.includes(contentHash)).map(({ name }) => name)).toEqual([
      'mem_70c33eba4384ccf4',
      'mem_d3cb7018a6780119',
    ]);
    expect(pushed).toHaveLength(8);
    expect(pulled.map(({ contentHash }) => contentHash.slice(0, 12))).toEqual(['a9158b183efc', '5ad59f2f0ea6']);
    for (const where of expected.knowledge.rejectedInSharedStore) expect(notes.join()).toContain(where);
    expect(project.json('knowledge', 'sync', ...NOW).plan).toEqual([]);
  });

  test("a retirement's bundles are those of the whole chain", () => {
    const project = sampleFleet();
    expect(project.json('retire', ...BOT).error.message).toContain(
      'prod→v2, staging→v3, prod→v1 (tenant acme), prod→v1 (tenant-only, tenant acme)',
    );
    const { result } = project.json('retire', 'support-bot', '--force', '--archive', '../old', '--execute', ...BOT);
    expect(result.outcomes.map(({ step }) => step)).toEqual(expected.retire.steps);
    const wordless = (text: string) => text.replace(/"description": .*/, '');
    for (const control of Object.keys(expected.compliance.wholeChain)) {
      const path = `compliance/${control}/2026-Q3.json`;
      expect(wordless(project.read(`old/${path}`))).toBe(wordless(fs.readFileSync(join(SAMPLE, path), 'utf8')));
    }
  });
});
