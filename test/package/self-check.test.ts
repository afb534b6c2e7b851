import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, Project } from '../support/project.ts';

// These rank files or follow the last month's commits, so they always name something.
const RANKINGS = 'hotspot,coupling-trend,fan-out';

test.each([[[]], [['--trust']]])('this repository is clean, with its layers declared %j', (flags) => {
  const only = 'documentation,harness,memory,convention,dead-code,fitness';
  const { findings, checks } = new Project().json(
    '-C',
    CHECKOUT,
    'check',
    '--only',
    only,
    '--skip',
    RANKINGS,
    ...flags,
  );
  expect(findings.map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([]);
  expect(checks.filter(({ status }) => status === 'failed')).toEqual([]);
  expect(checks).toContainEqual({ id: 'layer-violation', status: 'passed' });
});

test("the manual's ledger of reviews is tested", () => {
  const { checks, result } = new Project().json('-C', CHECKOUT, 'check', '--only', 'stale-statement');
  expect(checks).toEqual([{ id: 'stale-statement', status: 'passed' }]);
  expect(result.referencesChecked).toBeGreaterThan(400);
});

test('no imports form a cycle, not even through types or import()', () => {
  const { findings, checks } = new Project().json('-C', CHECKOUT, 'check', '--only', 'import-cycle', '--all');
  expect(findings.map(({ file, message }) => `${file} ${message}`)).toEqual([]);
  expect(checks).toEqual([{ id: 'import-cycle', status: 'passed' }]);
});

const { layers }: { layers: { name: string; paths: string[]; mayImport: string[] }[] } = JSON.parse(
  fs.readFileSync(join(CHECKOUT, 'harness-gc.json'), 'utf8'),
);

test('every folder of src, every feature and its index.ts is a layer', () => {
  const within = (folder: string) => fs.readdirSync(join(CHECKOUT, folder)).map((name) => `${folder}/${name}`);
  const expected = [
    ...within('src').filter((path) => path !== 'src/features'),
    ...within('src/features').flatMap((path) => [path, `${path}/index.ts`]),
  ];
  expect(layers.flatMap(({ paths }) => paths).sort()).toEqual(expected.sort());
});

test('a layer may import only later ones, and the inside of a feature only from its index.ts', () => {
  const names = layers.map(({ name }) => name);
  const faults = layers.flatMap(({ name, mayImport }, at) =>
    mayImport
      .filter((other) => names.indexOf(other) <= at || (names.includes(`${other}/index`) && name !== `${other}/index`))
      .map((other) => `${name} → ${other}`),
  );
  expect(faults).toEqual([]);
});
