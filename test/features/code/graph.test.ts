import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bareCode } from '../../../src/features/code/format/bare-code.ts';
import { cycleGroupsIn, shortestLoop } from '../../../src/features/code/graph/cycle-groups.ts';
import { messagesOf, statusOf } from '../../support/code.ts';
import { json, repository } from '../../support/project.ts';

/** With the importer in the lowest layer, each of its imports is a finding that names the target. */
function targetsOf(importer: string, files) {
  const layers = [
    { name: 'rest', paths: ['*'] },
    { name: 'importer', paths: [importer] },
  ];
  return messagesOf(repository({ ...files, 'harness-gc.json': json({ layers }) }), 'layer-violation').map((line) =>
    line.replace(/^.*?:(\d+) .*: /, '$1 '),
  );
}
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '\n']));

const SCRIPT = `import a from './a.js';
import type { B } from '~/b';
export * from '@acme/core';
export { d } from '@acme/core/parts/d';
import '#e';
// import './ghost';
const text = "import './ghost'";
import react from 'react';
export async function load() {
  return [await import('./f'), require('../g.cjs')];
}
`;
const WORKSPACE = {
  'package.json': json({ workspaces: ['packages/*'] }),
  'tsconfig.base.json': '{ // shared\n "compilerOptions": { "baseUrl": ".", "paths": { "~/*": ["shared/*"] }, }, }',
  'packages/web/tsconfig.json': json({ extends: '../../tsconfig.base' }),
  'packages/web/package.json': json({ name: 'web', imports: { '#e': './src/e.ts' } }),
  'packages/core/package.json': json({
    name: '@acme/core',
    exports: { '.': { import: './dist/index.js' }, './parts/*': './dist/parts/*.js' },
  }),
  ...empty('shared/b.ts', 'packages/core/src/index.ts', 'packages/core/src/parts/d.ts', 'packages/web/g.cjs'),
  ...empty(...['a.ts', 'e.ts', 'f/index.tsx', 'ghost.ts'].map((name) => `packages/web/src/${name}`)),
};

test.each([
  ['plain', SCRIPT],
  ['with CRLF and a BOM', `\ufeff${SCRIPT.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${SCRIPT}`, 'utf16le')],
  ['with a syntax error', `${SCRIPT}const = {{;\n`],
])('TypeScript, %s: aliases, workspaces, types and calls', (_, text) => {
  expect(targetsOf('packages/web/src/main.ts', { ...WORKSPACE, 'packages/web/src/main.ts': text })).toEqual([
    '1 packages/web/src/a.ts',
    '2 shared/b.ts',
    '3 packages/core/src/index.ts',
    '4 packages/core/src/parts/d.ts',
    '5 packages/web/src/e.ts',
    '10 packages/web/src/f/index.tsx',
    '10 packages/web/g.cjs',
  ]);
});

test('the script of a component', () => {
  const text = "<template>import './b'</template>\n<script setup lang=\"ts\">\nimport './a';\n</script>\n";
  expect(targetsOf('Cart.vue', { 'Cart.vue': text, ...empty('a.ts', 'b.ts') })).toEqual(['3 a.ts']);
});

test('Python: packages, relative imports, and a sibling that is named like a library', () => {
  const text =
    '"""\nimport shop.ghost\n"""\nimport logging, shop.tax as t\nfrom . import (\n  cart,  # one\n  VERSION,\n)\nfrom .db.rows import Row\ndef f():\n    import shop.late\n';
  const modules = ['__init__', 'logging', 'tax', 'cart', 'ghost', 'late', 'db/__init__', 'db/rows'];
  expect(
    targetsOf('src/shop/main.py', {
      'src/shop/main.py': text,
      ...empty(...modules.map((name) => `src/shop/${name}.py`)),
    }),
  ).toEqual([
    '4 src/shop/tax.py',
    '5 src/shop/__init__.py',
    '5 src/shop/cart.py',
    '9 src/shop/db/rows.py',
    '11 src/shop/late.py',
  ]);
});

test('Go: the packages of the module', () => {
  const text =
    'package main\n\nimport (\n\t"fmt"\n\tdb "example.com/shop/internal/store"\n\t// "example.com/shop/ghost"\n)\nimport "example.com/shop/tax"\n';
  const files = {
    'go.mod': 'module example.com/shop\n',
    'cmd/main.go': text,
    ...empty('internal/store/a.go', 'ghost/a.go', 'tax/a.go'),
  };
  expect(targetsOf('cmd/main.go', files)).toEqual(['5 internal/store', '8 tax']);
});

test('another language gets the checks that need no graph, and a reason for the rest', () => {
  const project = repository({ 'src/Main.java': 'class Main {}\n' });
  expect(statusOf(project, 'large-file').status).toBe('passed');
  for (const id of ['import-cycle', 'fan-out', 'coupling-trend', 'orphaned-file', 'unused-export'])
    expect(statusOf(project, id)).toMatchObject({
      status: 'skipped',
      reason: expect.stringContaining('TypeScript, Python or Go'),
    });
});

test('a broken tsconfig.json fails the check by name and line', () => {
  const project = repository({ 'tsconfig.json': '{\n"a" 1}', 'a.ts': '\n' });
  expect(statusOf(project, 'import-cycle')).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('tsconfig.json:2'),
  });
});

test('two nodes share a knot exactly when each reaches the other', () => {
  const node = fc.nat(7).map(String);
  fc.assert(
    fc.property(fc.array(fc.tuple(node, node), { maxLength: 20 }), (pairs) => {
      const next = new Map<string, string[]>();
      for (const [from, to] of pairs) if (from !== to) next.set(from, [...(next.get(from) ?? []), to]);
      const reach = (start: string) => {
        const seen = new Set(next.get(start));
        for (const one of seen) for (const target of next.get(one) ?? []) seen.add(target);
        return seen;
      };
      const cycleGroups = cycleGroupsIn(next);
      for (const a of next.keys())
        for (const b of next.keys())
          expect(cycleGroups.some((cycleGroup) => cycleGroup.includes(a) && cycleGroup.includes(b))).toBe(
            reach(a).has(b) && reach(b).has(a),
          );
      for (const cycleGroup of cycleGroups) {
        const loop = shortestLoop(next, cycleGroup[0], new Set(cycleGroup));
        expect(loop.length > 1 && loop.every((one, at) => next.get(one)?.includes(loop[(at + 1) % loop.length]))).toBe(
          true,
        );
      }
    }),
    { seed: 1 },
  );
});

test('blanking comments and strings keeps every offset and line', () => {
  const piece = fc.constantFrom('"', "'", '"""', '`', '//', '/*', '*/', '#', '\\', '\n', 'if', ' ');
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom('a.py', 'a.go', 'a.ts'), (pieces, path) => {
      const shape = (text: string) => text.split('\n').map(({ length }) => length);
      expect(shape(bareCode(path, pieces.join('')))).toEqual(shape(pieces.join('')));
    }),
    { seed: 1, numRuns: 500 },
  );
});
