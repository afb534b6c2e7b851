import { expect, test } from 'vitest';
import { json, Project, repository } from '../../support/project.ts';

const found = (project) => project.findings('--only', 'dead-code').map((line) => line.replace(' warning', ''));
const value = (name: string) => `export const ${name} = 1;\n`;

test('TypeScript: entry points, tests, configuration and mentions keep code alive', () => {
  const project = repository({
    'package.json': json({
      exports: './dist/api.js',
      bin: { shop: 'dist/run-shop.js' },
      scripts: { seed: 'tsx src/fill.ts' },
    }),
    'src/api.ts':
      "export * from './cart';\nimport { rate } from './tax';\nimport * as all from './whole';\nimport './commands';\n",
    'src/run-shop.ts': value('run'),
    'src/fill.ts': value('fill'),
    'src/cart.ts': value('handedOn'),
    'src/whole.ts': value('inNamespace'),
    'src/tax.ts': `${value('rate')}${value('inTemplate')}/** @public */\n${value('marked')}`,
    'src/tested.ts': value('tested'),
    'src/tested.test.ts': "import { tested } from './tested';\n",
    'src/price-worker.ts': value('work'),
    'src/pages/about.tsx': 'export default 1;\n',
    'src/commands/index.ts': 'export const load = (name) => import("./" + name);\nload("x");\n',
    'src/commands/refund.ts': value('refund'),
    'vite.config.ts': 'export default {};\n',
    'index.html': '<p>{{ inTemplate }}</p>\n',
    'NOTES.md': 'The price-worker runs nightly. Call `load` first.\n',
  });
  expect(project.json('check', '--only', 'dead-code').checks.map(({ status }) => status)).toEqual(['passed', 'passed']);

  project.write({
    'src/old/tax.ts': value('oldRate'),
    'src/tax.ts': `${project.read('src/tax.ts')}export function round() {}\n`,
  });
  expect(found(project)).toEqual(['src/old/tax.ts:1 orphaned-file tax.ts', 'src/tax.ts:5 unused-export round']);
  expect(project.json('fix', '--only', 'dead-code', '--execute').plan).toEqual([]);
});

test('Python', () => {
  const project = repository({
    'pyproject.toml': '[project.scripts]\nshop = "shop.console:start"\n',
    'shop/__init__.py': '',
    'shop/console.py': 'from shop.tax import rate\ndef start(): pass\n',
    'shop/tax.py':
      'def rate(): return inner()\ndef inner(): pass\n@route\ndef page(): pass\nclass Rule(Base): pass\ndef forgotten(): pass\n',
    'shop/backfill.py': 'def go(): pass\nif __name__ == "__main__":\n    go()\n',
    'shop/ledger.py': 'def post(): pass\n',
  });
  expect(found(project)).toEqual(['shop/ledger.py:1 orphaned-file ledger.py', 'shop/tax.py:6 unused-export forgotten']);
});

test('Go: only what no other module can import', () => {
  const project = repository({
    'go.mod': 'module example.com/shop\n',
    'main.go': 'package main\nimport "example.com/shop/internal/tax"\nfunc main() { tax.Rate() }\n',
    'internal/tax/a.go': 'package tax\nfunc Rate() {}\n// Round rounds.\nfunc Round() {}\nfunc (t T) Close() {}\n',
    'internal/ledger/a.go': 'package ledger\nfunc Post() {}\n',
    'client/a.go': 'package client\nfunc Dial() {}\n',
  });
  expect(found(project)).toEqual([
    'internal/ledger/a.go:1 orphaned-file a.go',
    'internal/tax/a.go:4 unused-export Round',
  ]);
});

test('a computed import keeps alive what fits it, and a public Python module is only doubted', () => {
  const project = repository({
    'src/main.ts': "import './ui/board';\n",
    'src/ui/board.ts': `import.meta.glob('./*.widget.ts');\nimport(\`./lang-$\{code}.js\`);\n`,
    'src/ui/clock.widget.ts': value('clock'),
    'src/ui/lang-de.ts': value('words'),
    'src/ui/spare.ts': value('unused'),
    'shop/extras.py': '__all__ = ["go"]\ndef go(): pass\n',
  });
  expect(found(project)).toEqual(['src/ui/spare.ts:1 orphaned-file spare.ts']);
});

test('a manifest that cannot be read fails the check, and its entry point is not called an orphan', () => {
  const project = repository({
    'package.json': '{ "main": "src/shop.js", ',
    'src/shop.js': value('shop'),
    'src/index.js': value('index'),
  });
  // Node 20 cannot `--require` the tests' preload in a folder with a broken package.json.
  const { exit, problems, findings } = new Project().json('check', '-C', project.root, '--only', 'dead-code');
  expect({ exit, files: problems.map(({ file }) => file), findings }).toEqual({
    exit: 2,
    files: ['package.json'],
    findings: [],
  });
});

test('a mention in a very large file keeps an export alive', () => {
  const project = repository({
    'package.json': json({ exports: './src/api.ts' }),
    'src/api.ts': "import { rate } from './tax';\n",
    'src/tax.ts': value('rate') + value('inTemplate') + value('forgotten'),
    'page.html': `${'<br>\n'.repeat(2_000_000)}{{ inTemplate }}\n`,
  });
  expect(found(project)).toEqual([expect.stringContaining('forgotten')]);
});
