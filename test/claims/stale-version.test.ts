import { expect, test } from 'vitest';
import { json, repository } from '../support/project.ts';

const short = (project) =>
  project
    .findings('--only', 'stale-version')
    .map((finding) => finding.replace(/^CLAUDE.md:| stale-version| \(review\)/g, ''));

test('toolchains and libraries of npm, Python, Go and Rust', () => {
  const manifests = (react, python, django, go, rust, axum) => ({
    'package.json': json({ dependencies: { react } }),
    'pyproject.toml': `[project]\nrequires-python = "${python}"\ndependencies = ["django${django}"]\n`,
    'go.mod': `module shop\n\ngo ${go}\n`,
    'Cargo.toml': `[package]\nrust-version = "${rust}"\n\n[dependencies]\naxum = { version = "${axum}" }\n`,
  });
  const text =
    '- **Frontend**: React 18 with hooks\n- Python >= 3.9\n- Django 4.2\n- Go 1.21+\n- Rust 1.70 or later\n- `axum` 0.6\n';
  const project = repository({ 'CLAUDE.md': text, ...manifests('^18.2.0', '>=3.9', '~=4.2.0', '1.21', '1.70', '0.6') });
  expect(short(project)).toEqual([]);
  project.commit('Upgrade', manifests('^19.0.0', '>=3.12', '~=5.1.0', '1.24.0', '1.85', '0.8'));
  expect(short(project)).toEqual([
    '1 error 18 -> 19',
    '2 error 3.9 -> 3.12',
    '3 error 4.2 -> 5.1',
    '4 error 1.21 -> 1.24',
    '5 error 1.70 -> 1.85',
    '6 error 0.6 -> 0.8',
  ]);
});

test('a toolchain file and a lock file contradict too', () => {
  const project = repository({
    'CLAUDE.md': '- Node 18\n- pydantic 1.10\n',
    '.nvmrc': 'v22.3.0\n',
    'pyproject.toml': '[project]\ndependencies = ["pydantic>=1.8"]\n',
    'uv.lock': '[[package]]\nname = "pydantic"\nversion = "2.9.1"\n',
  });
  expect(short(project)).toEqual(['1 warning 18 -> 22', '2 warning 1.10 -> 2.9']);
});

test("a true minimum, a tool's past, a standard and another package of the workspace are fine", () => {
  const text = [
    'We use React 18+.',
    'Streaming came in React 18.',
    'Prefer `toSorted` (Node 20+).',
    'Node 18+ syntax is welcome.',
    'Ids are UUID v7.',
    'We migrated from Vite 4.',
    'The quirk was verified against vite@6.0.0.',
    'The site uses Vite 5.',
    'Requires Node 24+.',
  ];
  const project = repository({
    'CLAUDE.md': text.join('\n\n'),
    'package.json': json({
      engines: { node: '>=22' },
      dependencies: { react: '^19.0.0', uuid: '^1.0.0', vite: '^7.0.0' },
    }),
    'site/package.json': json({ dependencies: { vite: '~5.4.0' } }),
  });
  expect(short(project)).toEqual([]);
});

test('minimums that share a line, or follow a label', () => {
  const project = repository({
    'CLAUDE.md': '- Node.js 18+ and pnpm 9.1+\n- **Node.js**: `>=18`\n',
    'package.json': json({ engines: { node: '>=22' }, packageManager: 'pnpm@11.2.0' }),
  });
  expect(short(project)).toEqual(['1 warning 18 -> 22', '1 warning 9.1 -> 11.2', '2 warning 18 -> 22']);
});
