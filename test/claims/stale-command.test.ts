import { expect, test } from 'vitest';
import { repository, source } from '../support/project.ts';

const ONLY = ['--only', 'stale-command'];
const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more }, null, 2);
const shell = (...commands: string[]) => `\`\`\`sh\n${commands.join('\n')}\n\`\`\`\n`;

test('a renamed script is mended for every package manager', () => {
  const text = `${shell('npm run test:e2e -- --headed', '$ pnpm test:e2e', 'CI=1 yarn test:e2e', 'bun run test:e2e', 'npm test')}Or \`npm run test:e2e\`.\n`;
  const project = repository({
    'CLAUDE.md': text,
    'package.json': manifest({ 'test:e2e': 'playwright test', test: 'vitest' }),
  });
  expect(project.findings(...ONLY)).toEqual([]);
  const commit = project.commit('Rename', { 'package.json': manifest({ e2e: 'playwright test', unit: 'vitest' }) });
  project.commit('Bump', {
    'package.json': manifest({ e2e: 'playwright test', unit: 'vitest' }, { version: '2.0.0' }),
  });

  expect(project.json('check', ...ONLY).findings[0]).toMatchObject({
    message: 'package.json has no script "test:e2e"',
    evidence: [{ commit }, { text: 'its command now runs as "e2e"' }],
  });
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(text.replaceAll('test:e2e', 'e2e').replace('npm test\n', 'npm run unit\n'));
});

test('workspaces, filters and cd choose the manifest', () => {
  const commands = (name: string) => [
    `pnpm --filter @shop/api ${name}`,
    `pnpm run --filter=./api ${name}`,
    `npm run ${name} -w api`,
    `yarn workspace @shop/api ${name}`,
    `npm --prefix api run ${name}`,
    `(cd api && bun run ${name})`,
  ];
  const project = repository({
    'CLAUDE.md': shell(...commands('db:seed'), 'npm run db:seed', 'pnpm -r db:seed', ...commands('site:build')),
    'package.json': manifest({ 'site:build': 'vite build' }),
    'api/package.json': manifest({ 'db:seed': 'node seed.js' }, { name: '@shop/api' }),
  });
  expect(project.findings(...ONLY)).toEqual(
    [10, 11, 12, 13, 14, 15].map((line) => `CLAUDE.md:${line} warning stale-command site:build`),
  );
});

test('built-ins, binaries, placeholders and English are no scripts', () => {
  const project = repository({
    'CLAUDE.md': `${shell('pnpm install', 'bun test', 'yarn vitest run', 'pnpm tsc', 'npm run <script>', 'npm run lint --if-present', 'npm run docs || true', 'cd "$APP" && npm run serve', 'cat <<EOF', 'npm run inside', 'EOF')}
Make sure it builds; just run it.

\`\`\`
make sure that tests pass
\`\`\`
`,
    'package.json': manifest({}, { devDependencies: { vitest: '4.0.0', typescript: '5.0.0' } }),
    Makefile: 'all:\n\ttrue\n',
  });
  expect(project.findings(...ONLY)).toEqual([]);
});

test('make, just and Task, through their includes', () => {
  const taskfile = (name: string) => `version: 3\ntasks:\n  ${name}:\n    aliases: [up]\n    cmds: [migrate up]\n`;
  const project = repository({
    'CLAUDE.md': shell(
      'make -j 4 build test-unit V=1',
      'make type-check',
      'just fmt src',
      'just smoke',
      'task db:up',
      'task db:migrate',
      'make biuld',
    ),
    Makefile: 'include mk/checks.mk\nNAME := build\n$(NAME): deps\n\tgo build\ntest-%:\n\tgo test\n',
    'mk/checks.mk': 'type-check:\n\tmypy .\n',
    justfile: "import 'ci.just'\nfmt dir='.':\n  black {{dir}}\n",
    'ci.just': '@smoke:\n  curl localhost\n',
    'Taskfile.yml': 'version: 3\nincludes:\n  db: ./db\n',
    'db/Taskfile.yml': taskfile('migrate'),
  });
  const typo = 'CLAUDE.md:8 warning stale-command biuld -> build';
  expect(project.findings(...ONLY)).toEqual([typo]);
  project.commit('Rename', {
    'mk/checks.mk': 'typecheck:\n\tmypy .\n',
    'ci.just': 'other:\n  true\n',
    'db/Taskfile.yml': taskfile('upgrade'),
  });
  expect(project.findings(...ONLY)).toEqual([
    'CLAUDE.md:3 error stale-command type-check -> typecheck (safe)',
    'CLAUDE.md:5 error stale-command smoke',
    'CLAUDE.md:7 error stale-command db:migrate -> db:upgrade (safe)',
    typo,
  ]);
});

test('the script file that a line runs', () => {
  const project = repository({
    'CLAUDE.md': `${shell('./tools/seed.sh --all', 'uv run --with rich python -u tools/report.py', 'cd tools && bash seed.sh', '[ -x tools/extra.sh ] && tools/extra.sh')}Or \`bash tools/seed.sh\`.\n`,
    'tools/seed.sh': source('seed'),
    'tools/report.py': source('report'),
  });
  expect(project.findings(...ONLY)).toEqual([]);
  project.move('tools/seed.sh', 'tools/fill.sh');
  project.commit('Drop', { 'tools/report.py': null });
  expect(project.findings(...ONLY)).toEqual([
    'CLAUDE.md:2 error stale-command ./tools/seed.sh -> ./tools/fill.sh (safe)',
    'CLAUDE.md:3 error stale-command tools/report.py',
    'CLAUDE.md:4 error stale-command seed.sh -> fill.sh (review)',
    'CLAUDE.md:7 error stale-command tools/seed.sh -> tools/fill.sh (safe)',
  ]);
});

test('a broken manifest is named with its line, and is not taken for an empty one', () => {
  const project = repository({
    'CLAUDE.md': 'Run `npm run lint`.\n',
    'package.json': manifest({ lint: 'biome check' }),
  });
  project.write({ 'package.json': '{\n  "scripts": {\n    "lint" "biome check"\n' });
  const { exit, checks, findings } = project.json('check', ...ONLY);
  expect({ exit, findings }).toEqual({ exit: 2, findings: [] });
  expect(checks).toEqual([
    {
      id: 'stale-command',
      status: 'failed',
      reason: expect.stringMatching(/^package\.json:3 is not valid JSON.* Mend/),
    },
  ]);
});

test("a common task in a shipped skill may be its user's", () => {
  const text = 'Run `npm run dev`.\n\nRun `npm run seed:shop`.\n';
  const project = repository({
    'skills/web/SKILL.md': `${text}\nRead [the steps](steps.md).\n`,
    'skills/web/steps.md': text,
    'package.json': manifest({ dev: 'vite', 'seed:shop': 'node seed.js' }),
  });
  project.commit('Drop the scripts', { 'package.json': manifest({}) });
  expect(project.findings(...ONLY)).toEqual([
    'skills/web/SKILL.md:3 error stale-command seed:shop',
    'skills/web/steps.md:3 error stale-command seed:shop',
  ]);
});
