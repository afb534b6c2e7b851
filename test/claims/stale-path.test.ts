import { describe, expect, test } from 'vitest';
import { repository, source } from '../support/project.ts';

const ONLY = ['--only', 'stale-path'];
const lines = (...text: string[]) => `${text.join('\n')}\n`;
const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, source(path)]));

describe('written forms', () => {
  const forms = lines(
    '---',
    'description: Use when changing src/tax/rates.py',
    '---',
    '# Rates (src/tax/rates.py)',
    'Rates live in `src/tax/rates.py`, see `src/tax/rates.py:12-30` and `src/tax/rates.py::lookup`.',
    'Limits are set in src/tax/rates.py.',
    '',
    '| File | Job |',
    '|---|---|',
    '| **`./src/tax/rates.py`** | rates |',
    '',
    '```sh',
    'pytest src/tax/rates.py -q',
    '```',
    'On Windows, `src\\tax\\rates.py`.',
  );

  test('each is found, and rewritten in its own style', () => {
    const project = repository({ 'CLAUDE.md': forms, ...files('src/tax/rates.py', 'src/main.py') });
    expect(project.findings(...ONLY)).toEqual([]);
    project.move('src/tax/rates.py', 'src/billing/rates.py');

    const plain = (line: number) =>
      `CLAUDE.md:${line} error stale-path src/tax/rates.py -> src/billing/rates.py (safe)`;
    expect(project.findings(...ONLY)).toEqual([
      ...[2, 4, 5, 5, 5, 6].map(plain),
      'CLAUDE.md:10 error stale-path ./src/tax/rates.py -> ./src/billing/rates.py (safe)',
      plain(13),
      'CLAUDE.md:15 error stale-path src\\tax\\rates.py -> src\\billing\\rates.py (safe)',
    ]);
    project.run('fix', '--execute');
    expect(project.read('CLAUDE.md')).toBe(forms.replaceAll('tax', 'billing'));
  });

  test('a tree diagram is read by its indentation, and a dead folder speaks for its entries', () => {
    const tree = lines(
      '```',
      'shop/',
      '├── lib/',
      '│   ├── ledger.ts   # postings',
      '│   ├── cart.ts',
      '│   └── queue/',
      '│       └── worker.ts',
      '└── bin/',
      '    └── ledger.ts',
      '```',
    );
    const project = repository({
      'AGENTS.md': tree,
      ...files('lib/ledger.ts', 'lib/cart.ts', 'lib/queue/worker.ts', 'bin/ledger.ts'),
    });
    expect(project.findings(...ONLY)).toEqual([]);
    project.move('lib/ledger.ts', 'lib/journal.ts');
    project.commit('Drop the queue', { 'lib/queue': null });
    expect(project.findings(...ONLY)).toEqual([
      'AGENTS.md:4 error stale-path ledger.ts -> journal.ts (safe)',
      'AGENTS.md:6 warning stale-path queue/',
    ]);
  });

  test('names with spaces, accents, brackets and a leading dash', () => {
    const names = ['docs/User Guide.md', 'docs/résumé.md', 'docs/-draft.md', 'docs/(shop)/[id].md'];
    const project = repository({ 'CLAUDE.md': lines(...names.map((name) => `- \`${name}\``)), ...files(...names) });
    expect(project.findings(...ONLY)).toEqual([]);
    project.move('docs', 'manual');
    expect(project.findings(...ONLY)).toEqual(
      names.map(
        (name, at) => `CLAUDE.md:${at + 1} error stale-path ${name} -> ${name.replace('docs', 'manual')} (safe)`,
      ),
    );
  });
});

describe('where it went', () => {
  test('through several renames, with each commit as evidence', () => {
    const project = repository({ 'CLAUDE.md': 'See `src/auth.ts`.\n', ...files('src/auth.ts', 'src/app.ts') });
    const first = project.move('src/auth.ts', 'src/identity/auth.ts');
    const second = project.move('src/identity/auth.ts', 'src/identity/login.ts');
    expect(project.json('check', ...ONLY).findings).toMatchObject([
      {
        line: 1,
        column: 6,
        message: 'src/auth.ts was moved to src/identity/login.ts',
        evidence: [{ text: 'renamed on 2026-01-02', commit: first }, { commit: second }],
        fix: 'safe',
      },
    ]);
  });

  test('a moved folder, a split, a port and a deletion', () => {
    const project = repository({
      'CLAUDE.md': lines(
        '- `web/forms/`',
        '- `src/net.rs`',
        '- `bin/Make-Index.ps1`',
        '- `src/cache.rs`',
        '- `web/forms/*.tsx`',
      ),
      ...files('web/forms/a.tsx', 'web/forms/b.tsx', 'src/net.rs', 'bin/Make-Index.ps1', 'src/cache.rs'),
    });
    project.move('web/forms', 'site/inputs');
    project.commit('Split net', { 'src/net.rs': null, ...files('src/net/dial.rs', 'src/net/listen.rs') });
    project.commit('Port', { 'bin/Make-Index.ps1': null, ...files('bin/make_index.py') });
    project.commit('Drop the cache', { 'src/cache.rs': null });
    expect(project.findings(...ONLY)).toEqual([
      'CLAUDE.md:1 error stale-path web/forms/ -> site/inputs/ (safe)',
      'CLAUDE.md:2 error stale-path src/net.rs -> src/net/ (review)',
      'CLAUDE.md:3 error stale-path bin/Make-Index.ps1 -> bin/make_index.py (review)',
      'CLAUDE.md:4 error stale-path src/cache.rs',
      'CLAUDE.md:5 error stale-path web/forms/ -> site/inputs/ (review)',
    ]);
  });

  test('into a package, unless the text says to start there', () => {
    const text = 'Routes are in `src/routes.ts`.\n';
    const project = repository({
      'CLAUDE.md': text,
      'AGENTS.md': `Work in \`apps/web\`.\n\n${text}`,
      ...files('src/routes.ts'),
    });
    project.move('src', 'apps/web/src');
    expect(project.findings(...ONLY)).toEqual([
      'CLAUDE.md:1 error stale-path src/routes.ts -> apps/web/src/routes.ts (safe)',
    ]);
  });

  test('a nested file keeps its own base', () => {
    const project = repository({
      'web/AGENTS.md': '`src/a.ts` and `../api/b.ts`\n',
      ...files('web/src/a.ts', 'api/b.ts'),
    });
    project.move('web/src/a.ts', 'web/lib/a.ts');
    project.move('api', 'server');
    expect(project.findings(...ONLY)).toEqual([
      'web/AGENTS.md:1 error stale-path src/a.ts -> lib/a.ts (safe)',
      'web/AGENTS.md:1 error stale-path ../api/b.ts -> ../server/b.ts (safe)',
    ]);
  });

  test('a fix needs review when there is more than one answer, or a reason to look', () => {
    const project = repository({
      'CLAUDE.md': lines(
        '- `lib/old.ts`',
        '- `lib/twice.ts`',
        '- `lib/both.ts` and `core/both.ts`',
        '- `lib/edited.ts`',
        '- `lib/odd.ts`',
      ),
      ...files('lib/old.ts', 'lib/twice.ts', 'lib/both.ts', 'lib/edited.ts', 'lib/odd.ts', 'core/other.ts'),
    });
    project.move('lib/old.ts', 'archive/old.ts');
    project.commit('Copy', {
      'lib/twice.ts': null,
      'a/twice.ts': source('lib/twice.ts'),
      'b/twice.ts': source('lib/twice.ts'),
    });
    project.move('lib/both.ts', 'core/both.ts');
    project.move('lib/edited.ts', 'core/edited.ts');
    project.move('lib/odd.ts', 'co`re $(x)/odd.ts');
    project.commit('Reword', { 'CLAUDE.md': project.read('CLAUDE.md').replace('edited.ts`', 'edited.ts` has it') });
    expect(project.findings(...ONLY)).toEqual([
      'CLAUDE.md:1 error stale-path lib/old.ts -> archive/old.ts (review)',
      'CLAUDE.md:2 error stale-path lib/twice.ts -> a/twice.ts (review)',
      'CLAUDE.md:3 error stale-path lib/both.ts -> core/both.ts',
      'CLAUDE.md:4 warning stale-path lib/edited.ts -> core/edited.ts (review)',
      'CLAUDE.md:5 error stale-path lib/odd.ts -> co`re $(x)/odd.ts',
    ]);
  });

  test('generated text is reported and never rewritten', () => {
    const project = repository({
      'AGENTS.md': '<!-- Generated by sync.sh. Do not edit. -->\n\n`src/a.ts`\n',
      'CLAUDE.md': '`src/a.ts`\n\n<!-- BEGIN MODULES -->\n`src/a.ts`\n<!-- END MODULES -->\n',
      ...files('src/a.ts'),
    });
    project.move('src', 'lib');
    expect(project.findings(...ONLY)).toEqual([
      'AGENTS.md:3 error stale-path src/a.ts -> lib/a.ts',
      'CLAUDE.md:1 error stale-path src/a.ts -> lib/a.ts (safe)',
      'CLAUDE.md:4 error stale-path src/a.ts -> lib/a.ts',
    ]);
  });
});

test('a path that never existed is a warning beside a twin, or beside a file of its folder', () => {
  const project = repository({
    'CLAUDE.md': lines(
      '- `docs/setup.md`',
      '- `pkg/queue/`',
      '- `src/commands/run.go`',
      '- `pkg/ledger.go`',
      '- `elsewhere/thing.go`',
      '- `pkg/queue.go`',
    ),
    ...files('docs/SETUP.md', 'pkg/queue.go', 'src/infra/commands/run.go'),
  });
  expect(project.findings(...ONLY, '--all')).toEqual([
    'CLAUDE.md:1 warning stale-path docs/setup.md -> docs/SETUP.md (review)',
    'CLAUDE.md:2 warning stale-path pkg/queue/ -> pkg/queue.go',
    'CLAUDE.md:3 warning stale-path src/commands/run.go -> src/infra/commands/run.go',
    'CLAUDE.md:4 warning stale-path pkg/ledger.go',
    'CLAUDE.md:5 info stale-path elsewhere/thing.go',
  ]);
});

describe('no false alarm', () => {
  test('on what only looks like a path, or is not meant to be there', () => {
    const project = repository({
      '.gitignore': 'out/\n*.local.json\n',
      'CLAUDE.md': lines(
        '- Retry on connect/read errors, in Node.js and CI/CD.',
        '- Import `@acme/ui/button`; the image is `acme/widgets`; branch from `release/2.x`.',
        '- Reports land in `out/report/index.html`, settings in `src/app.local.json`, hooks in `.git/hooks/pre-push`.',
        '- Run `pytest tests/path/to/test_x.py`, or open `src/<name>.ts` and `src/{a,b}.ts`.',
        '- State is in `~/.acme/state.db`, `$ACME_HOME/auth.json` and `/etc/acme.conf`; call `GET /v2/orders/:id`.',
        '- Use `lib/cart` and `lib/cart.Total`, or just `cart.ts`. Import `./src/lib/cart.js`.',
        '- Create `src/feature.ts`. If `src/extra.ts` exists, read it. Never import `src/legacy.ts`.',
        '- See https://example.com/src/gone.ts and [`src/theirs.ts`](https://example.com/x).',
        '- `shop/src/lib/cart.ts` starts with the name of the repository, Shop.',
        '<!-- src/commented.ts -->',
        '```ts',
        'import "./src/Card.css";',
        '```',
        '```sh',
        'node build.js > src/made.ts && cat src/made.ts',
        'cd src && cat lib/cart.ts',
        '```',
      ),
      ...files('src/lib/cart.ts', 'tests/test_cart.py', 'build.js'),
    });
    expect(project.findings(...ONLY)).toEqual([]);
  });

  test('on a sentence that says it is gone, but on its successor and its neighbours', () => {
    const project = repository({
      'CLAUDE.md': lines(
        '- `src/a.ts` was removed in the rewrite.',
        '- There is no `src/a.ts` any more.',
        '- `src/kept.ts` (formerly `src/a.ts`) replaces `src/b.ts`.',
        '- ~~`src/a.ts`~~',
        '- `src/a.ts` was moved to `src/b.ts`.',
        '- `src/a.ts` no longer exists. Deleted users are purged by `src/b.ts`.',
      ),
      ...files('src/a.ts', 'src/b.ts', 'src/kept.ts'),
    });
    project.commit('Drop both', { 'src/a.ts': null, 'src/b.ts': null });
    expect(project.findings(...ONLY).map((finding) => finding.replace(/ (error|warning) stale-path/, ''))).toEqual([
      'CLAUDE.md:5 src/b.ts',
      'CLAUDE.md:6 src/b.ts',
    ]);
  });

  test('on what was once tracked and is now generated or made at run time', () => {
    const project = repository({
      'CLAUDE.md': '`gen/client.ts`, `data/state.json`, `.tool/rules/a.md` and `logs/`\n',
      ...files('gen/client.ts', 'data/state.json', '.tool/rules/a.md', 'test/old/logs/a.txt'),
    });
    project.move('.tool/rules', 'shared/rules');
    project.commit('Generate', { '.gitignore': 'gen/\n.tool/\n', gen: null, data: null, test: null });
    expect(project.findings(...ONLY)).toEqual([]);
  });
});

test('a path needs no space beside letters of another script, and such letters may be its name', () => {
  const text = (rates: string, plan: string) =>
    lines(
      `税率は${rates}にある。`,
      `先改${rates}再改lib/main.py的入口`,
      `${rates}를 고친다.`,
      `ดูที่${rates}ก่อน`,
      `详见${plan}里的说明`,
      '',
      '另见 旧版lib/rates.py 和 docs/план_v2.md',
    );
  const project = repository({
    'CLAUDE.md': text('lib/rates.py', 'docs/计划.md'),
    ...files('lib/rates.py', 'lib/main.py', 'docs/计划.md', '旧版lib/rates.py', 'docs/план_v2.md'),
  });
  expect(project.findings(...ONLY, '--all')).toEqual([]);
  project.move('lib/rates.py', 'lib/tax.py');
  project.move('docs/计划.md', 'docs/plan.md');
  expect(project.json('check', ...ONLY).findings.map(({ line, subject }) => `${line} ${subject}`)).toEqual([
    ...[1, 2, 3, 4].map((line) => `${line} lib/rates.py`),
    '5 docs/计划.md',
  ]);
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(text('lib/tax.py', 'docs/plan.md'));
});
