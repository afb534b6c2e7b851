import { expect, test } from 'vitest';
import { json, repository } from '../../support/project.ts';

const ONLY = ['--only', 'missing-tool', '--all'];
const constraint = (name, tool, enforcement = 'deterministic') =>
  `### ${name}\n\n- **Enforcement**: ${enforcement}\n- **Tool**: ${tool}\n\n`;

test("a hook's tool is provided, dropped or unheard of", () => {
  const commands = ['fmtkit --write', 'lintkit .', 'scankit', 'oddkit run', 'command -v x1 && x1', 'echo hi | grep h'];
  const project = repository({
    '.claude/settings.json': json({
      hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
    }),
    'package.json': json({ devDependencies: { fmtkit: '1', lintkit: '1' } }),
    '.github/workflows/ci.yml': 'steps:\n  - uses: vendor/scankit-action@v1\n',
  });
  project.commit('Drop lintkit', { 'package.json': json({ devDependencies: { fmtkit: '1' } }) });
  expect(project.findings(...ONLY).map((finding) => finding.replace(/^\S+ | missing-tool/g, ''))).toEqual([
    'info fmtkit',
    'error lintkit',
    'info scankit',
    'info oddkit',
  ]);
});

test('only the commands of live, deterministic constraints count', () => {
  const constraints = [
    constraint('Scan', 'oddkit detect --source .'),
    constraint('Script', '`scripts/check.sh docs`'),
    constraint('Prose', 'compare dates by hand'),
    constraint('Agent', 'harness-gc agent', 'agent'),
    constraint('Later', 'none yet'),
    `<!-- Uncomment to use.\n${constraint('Off', 'offkit --all')}-->\n`,
  ];
  const project = repository({ 'HARNESS.md': `# Harness\n\n## Constraints\n\n${constraints.join('')}` });
  expect(project.findings(...ONLY)).toEqual([
    'HARNESS.md:8 warning missing-tool oddkit',
    'HARNESS.md:13 warning missing-tool scripts/check.sh',
  ]);
});
