// Each case is a text that is fine and a nearly equal one with a stale path, in one and the same project.

import { expect, test } from 'vitest';
import { stalePath } from '../../../src/claims/checks/stale-path.ts';
import { type Commit, gradesOf } from '../../support/claims.ts';
import { skill } from '../../support/project.ts';
import { fence, files, SKILL, tree } from '../../support/twins.ts';

interface Twins {
  kind: string;
  file?: string;
  fine: string;
  stale: string;
  present?: Commit;
  gone?: string[];
  finding: string;
}

test.each<Twins>([
  {
    kind: 'a deprecation',
    fine: 'Version 2 deprecates `ui/grid.ts`. See `ui/main.ts`.',
    stale: 'Version 2 draws with `ui/grid.ts`. See `ui/main.ts`.',
    present: files('ui/main.ts', 'ui/web/table.ts', 'ui/web/parts/grid.tsx'),
    finding: 'warning ui/grid.ts',
  },
  {
    kind: "a path that starts with the project's name",
    fine: '# The my_shop service\n\nPrices are in `shop/billing/tax.ts`.',
    stale: '# The service\n\nPrices are in `src/billing/tax.ts`.',
    present: files('billing/tax.ts', 'docs/shop/a.md', 'docs/src/a.md'),
    finding: 'warning src/billing/tax.ts',
  },
  {
    kind: 'names that show a rule for naming',
    fine: 'Components are in PascalCase (`PriceTag.tsx`).',
    stale: 'Prices are drawn by `PriceTag.tsx`.',
    gone: ['ui/PriceTag.tsx'],
    finding: 'warning PriceTag.tsx',
  },
  {
    kind: 'a name that is marked as a good one',
    fine: '- Good: `price_tag.h`',
    stale: '- Prices: `price_tag.h`',
    gone: ['ui/price_tag.h'],
    finding: 'warning price_tag.h',
  },
  {
    kind: "a list of any project's files",
    fine: 'Builds start from `build.sbt`, `mix.exs` or `pom.xml`.',
    stale: 'Builds start from `build.sbt`, `run.sh` or `ship.sh`.',
    present: files('run.sh', 'ship.sh'),
    gone: ['old/build.sbt'],
    finding: 'warning build.sbt',
  },
  {
    kind: "another project's tree",
    file: SKILL,
    fine: skill('setup', tree('engine/', 'wheels/', 'brakes/', 'doors/', 'billing/tax.ts')),
    stale: skill('setup', tree('cart/', 'stock/', 'billing/tax.ts')),
    present: files('cart/a.ts', 'stock/b.ts'),
    gone: ['billing/tax.ts'],
    finding: 'warning billing/tax.ts',
  },
  {
    kind: "a module's folder without its src",
    fine: 'Shared code is in `billing/shared/`.',
    stale: 'Shared code is in `billing/rates/`.',
    present: files('billing/src/shared/a.kt', 'billing/tax/rates/b.kt'),
    finding: 'warning billing/rates/',
  },
  {
    kind: 'a program with the name of an old folder',
    fine: fence('sh', './stock.agent --debug'),
    stale: 'The agent is in `cmd/stock.agent/`.',
    gone: ['cmd/stock.agent/main.go'],
    finding: 'warning cmd/stock.agent/',
  },
  {
    kind: 'a runtime that is named like a file',
    fine: 'It needs Node.js to build.',
    stale: 'Vertices are drawn by `Node.js`.',
    gone: ['graph/Node.js'],
    finding: 'warning Node.js',
  },
  {
    kind: 'two files with a slash between them',
    fine: 'Mind prices.json/taxes.json too.',
    stale: 'Mind data/taxes.json too.',
    present: files('data/prices.json', 'data/eu/taxes.json'),
    finding: 'warning data/taxes.json',
  },
  {
    kind: 'what was replaced',
    fine: 'The console replaces the legacy Rails `apps/admin/` engine.',
    stale: 'The console calls the Rails `apps/admin/` engine.',
    gone: ['apps/admin/a.rb'],
    finding: 'warning apps/admin/',
  },
  {
    kind: 'a folder that is empty on purpose',
    fine: '`deploy/arm/` is intentionally empty.',
    stale: '`deploy/arm/` is for small boards.',
    gone: ['deploy/arm/up.sh'],
    finding: 'warning deploy/arm/',
  },
  {
    kind: 'the time before, and a git hook',
    fine: 'The pre-split notes: `docs/gates.md`.',
    stale: 'The pre-commit notes: `docs/gates.md`.',
    present: files('docs/Gates.md'),
    finding: 'warning docs/gates.md',
  },
  {
    kind: "a program's data, and a linter's settings",
    fine: 'Values are in `api/rates.toml`.',
    stale: 'Values are in `api/ruff.toml`.',
    gone: ['api/rates.toml', 'api/ruff.toml'],
    finding: 'error api/ruff.toml',
  },
  {
    kind: "a tool's settings, and its scripts",
    fine: 'Its options are in `.claude-swarm/options.json`.',
    stale: 'Start with `.claude-swarm/bin/scan.sh`.',
    present: files('.claude-swarm/options.yaml', '.claude-swarm/extras/bin/scan.sh'),
    finding: 'warning .claude-swarm/bin/scan.sh',
  },
  {
    kind: 'where an installer took a skill from',
    file: SKILL,
    fine: skill('setup', 'Do it.', 'metadata:\n  source: kit/steps/charter.md\n'),
    stale: skill('setup', 'Do it.', 'metadata:\n  guide: kit/steps/charter.md\n'),
    present: files('docs/charter.md', 'kit/install.sh'),
    finding: 'warning kit/steps/charter.md',
  },
  {
    kind: 'globs that a subagent may touch',
    file: '.claude/agents/setup.md',
    fine: skill('setup', 'Do it.', 'limits:\n  folders:\n    - "lib/tax/**"\n'),
    stale: skill('setup', 'Rates are in `lib/tax/`.'),
    gone: ['lib/tax/a.ts'],
    finding: 'warning lib/tax/',
  },
])('$kind', async ({ file = 'CLAUDE.md', fine, stale, present = {}, gone = [], finding }) => {
  const shown = async (text: string) => {
    const history = [
      { ...present, ...files(...gone), [file]: `${text}\n` },
      Object.fromEntries(gone.map((path) => [path, null])),
    ];
    return (await gradesOf(stalePath, history)).filter((grade) => !grade.startsWith('info'));
  };
  expect([await shown(fine), await shown(stale)]).toEqual([[], [expect.stringContaining(finding)]]);
});
