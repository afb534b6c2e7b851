import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edited } from '../../src/core/apply/content.ts';
import { Refusal } from '../../src/core/errors.ts';
import type { ByteEdit, Operation } from '../../src/core/plan/plan.ts';
import { locate } from '../../src/core/snapshot/locate.ts';
import { overlay } from '../../src/core/snapshot/overlay.ts';
import type { Snapshot } from '../../src/core/snapshot/snapshot.ts';
import { walkWorkingTree } from '../../src/core/snapshot/working-tree.ts';
import { TextFile } from '../../src/core/text/text-file.ts';
import { executePlan } from '../../src/engine/apply.ts';
import { undoRun } from '../../src/engine/undo.ts';
import { at, chmod, copy, edit, execute, move, remove, treeOf } from '../support/plans.ts';
import { Project } from '../support/project.ts';

const seed = 20260302;
const bytes = fc.uint8Array({ maxLength: 12 });

test('streamed edits give the same bytes wherever the chunks end', () => {
  const piece = fc.record({ kept: bytes, expected: bytes, replacement: bytes });
  const property = fc.property(fc.array(piece), bytes, fc.integer({ min: 1, max: 30 }), (pieces, rest, chunkSize) => {
    const before = Buffer.concat([...pieces.flatMap(({ kept, expected }) => [kept, expected]), rest]);
    const after = Buffer.concat([...pieces.flatMap(({ kept, replacement }) => [kept, replacement]), rest]);
    let end = 0;
    const edits = pieces.map(({ kept, expected, replacement }): ByteEdit => {
      end += kept.length + expected.length;
      return { offset: end - expected.length, expected, replacement };
    });
    const stream = (content: Buffer) => {
      const starts = Array.from({ length: Math.ceil(content.length / chunkSize) }, (_, index) => index * chunkSize);
      return Buffer.concat([...edited('a', () => starts.map((it) => content.subarray(it, it + chunkSize)), edits)()]);
    };
    expect(stream(before)).toEqual(after);
    for (const { offset, expected } of edits.filter(({ expected }) => expected.length > 0)) {
      const last = offset + expected.length - 1;
      expect(() => stream(Buffer.from(before.map((byte, index) => (index === last ? ~byte : byte))))).toThrow(Refusal);
      expect(() => stream(before.subarray(0, last))).toThrow(Refusal);
    }
  });
  fc.assert(property, { seed, numRuns: 300 });
});

async function contentsOf(snapshot: Snapshot) {
  const read = async (path: string) => {
    const entry = snapshot.entry(path);
    return [path, entry?.kind === 'file' ? Buffer.from(await snapshot.read(path, 1e6)).toString('hex') : entry];
  };
  return Object.fromEntries(await Promise.all(snapshot.paths.files.map(read)));
}

const path = fc.constantFrom(
  'a',
  'b',
  'c',
  'dir',
  'dir/a',
  'dir/sub/b',
  'to-a',
  'to-dir/a',
  'to-dir/new',
  'new/deep/a',
);
const wish = fc.record({
  op: fc.constantFrom('create', 'edit', 'append', 'copy', 'move', 'remove', 'chmod'),
  from: path,
  to: path,
  content: bytes,
  offset: fc.nat(12),
  isLog: fc.boolean(),
});
type Wish = typeof wish extends fc.Arbitrary<infer Value> ? Value : never;

async function operationFor(snapshot: Snapshot, { op, from, to, content, offset, isLog }: Wish): Promise<Operation> {
  if (op === 'create' || op === 'append') return { ...at(from), op, content };
  if (op !== 'edit')
    return { copy: copy(from, to), move: move(from, to), remove: remove(from), chmod: chmod(from, 0o750) }[op];
  const found = locate(snapshot, from);
  const old = found?.kind === 'file' ? await snapshot.read(found.path, 1e6) : new Uint8Array();
  const start = Math.min(offset, old.length);
  const edits = [{ offset: start, expected: old.subarray(start, start + 3), replacement: content }];
  return { ...at(from), op, edits, mayHaveGrown: isLog };
}

test('promise 2: the applier takes the plans that the preview takes, with the same result, and undo restores it all', async () => {
  let [applied, refused] = [0, 0];
  const property = fc.asyncProperty(
    fc.tuple(bytes, bytes, bytes),
    fc.array(wish, { minLength: 3 }),
    async (files, wishes) => {
      const links = { 'to-a': { link: 'a' }, 'to-dir': { link: 'dir' } };
      const project = new Project({ a: files[0], 'dir/a': files[1], 'dir/sub/b': files[2], ...links });
      const { root, env } = project;
      const [base, before, bare] = [walkWorkingTree(root), treeOf(root, 'all'), treeOf(root, 'none')];
      const apply = (operations: Operation[]) =>
        executePlan({ root, env, plan: { operations, inputs: [], locks: [] }, command: 'test', summary: 'Test' });
      let operations: Operation[] = [];
      for (const it of wishes) {
        const longer = [...operations, await operationFor(await overlay(base, operations), it)];
        const refusal = await overlay(base, longer).then(
          () => undefined,
          (error) => error,
        );
        if (!refusal) operations = longer;
        else {
          refused++;
          await expect(apply(longer)).rejects.toMatchObject({ name: 'Refusal', code: refusal.code });
          expect(treeOf(root, 'all')).toEqual(before);
        }
      }
      const preview = await contentsOf(await overlay(base, operations));
      await apply(operations);
      if (operations.length > 0) applied++;
      expect(await contentsOf(walkWorkingTree(root))).toEqual(preview);
      await undoRun(project);
      expect(treeOf(root, 'none')).toEqual(bare);
    },
  );
  await fc.assert(property, { seed, numRuns: 100 });
  expect(Math.min(applied, refused)).toBeGreaterThan(50);
});

test('promise 12: a replacement changes only its own bytes, in any encoding', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', 'é', 'ÿ', '€', '😀', '\n', '\r\n') });
  const encoding = fc.constantFrom<(text: string) => Buffer>(
    (it) => Buffer.from(it),
    (it) => Buffer.from(`\ufeff${it}`),
    (it) => Buffer.from(`\ufeff${it}`, 'utf16le'),
    (it) => Buffer.from(`\ufeff${it}`, 'utf16le').swap16(),
    (it) => Buffer.concat([Buffer.from([0xe9]), Buffer.from(it)]),
  );
  const property = fc.asyncProperty(text, text, encoding, async (head, tail, encode) => {
    const before = encode(`${head}OLD${tail}`);
    const [project, file] = [new Project({ a: before }), new TextFile('a', before)];
    const start = file.text.indexOf('OLD');
    await execute(project, file.replace({ start, end: start + 3 }, 'NEWER'));
    expect(fs.readFileSync(project.path('a'))).toEqual(encode(`${head}NEWER${tail}`));
    await undoRun(project);
    expect(fs.readFileSync(project.path('a'))).toEqual(before);
  });
  await fc.assert(property, { seed, numRuns: 25 });
});

test('an edit across the chunks of a large file is exact, and so is its undo', async () => {
  const [head, tail] = ['h'.repeat((1 << 20) - 2), 't'.repeat(1 << 21)];
  const project = new Project({ log: `${head}OLD!${tail}` });
  await execute(project, edit('log', head.length, 'OLD!', 'new'));
  expect(project.read('log') === `${head}new${tail}`).toBe(true);
  await undoRun(project);
  expect(project.read('log') === `${head}OLD!${tail}`).toBe(true);
});
