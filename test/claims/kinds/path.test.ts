import { describe, expect, test } from 'vitest';
import { staleCommand } from '../../../src/claims/checks/stale-command.ts';
import { staleLink } from '../../../src/claims/checks/stale-link.ts';
import { stalePath } from '../../../src/claims/checks/stale-path.ts';
import type { Check } from '../../../src/core/check.ts';
import { type Commit, findingsAfter, gradesOf } from '../../support/claims.ts';
import { source } from '../../support/project.ts';

const files = (...paths: string[]): Commit => Object.fromEntries(paths.map((path) => [path, source(path)]));
const gone = (...paths: string[]): Commit => Object.fromEntries(paths.map((path) => [path, null]));
const moved = (from: string, to: string): Commit => ({ [from]: null, [to]: source(from) });
const writes = (text: string, path = 'CLAUDE.md'): Commit => ({ [path]: `${text}\n` });
const fence = (language: string, ...lines: string[]) => [`\`\`\`${language}`, ...lines, '```'].join('\n');

const START = files('farm/hens.py', 'farm/goats.py', 'farm/pens/gate.py');
const DELETED = gone('farm/hens.py');
const MOVED = moved('farm/hens.py', 'coop/hens.py');

type Row = [text: string, later: Commit[], grades: string[]];

function table(check: Check, rows: Row[], start = START) {
  test.each(rows)('%j (%#)', async (text, later, grades) => {
    expect(await gradesOf(check, [start, ...later], text)).toEqual(grades);
  });
}

describe('a line that is older than the break', () => {
  table(stalePath, [
    ['Eggs are counted in `farm/hens.py`.', [], []],
    ['Eggs are counted in `farm/hens.py`.', [DELETED], ['error farm/hens.py']],
    ['Eggs are counted in `farm/hens.py`.', [MOVED], ['error farm/hens.py -> coop/hens.py (safe)']],
    ['`farm/hens.py` lists birds that were moved.', [DELETED], ['error farm/hens.py']],
    ['For birds that get removed: `farm/hens.py`.', [DELETED], ['error farm/hens.py']],
    ['`farm/hens.py` - retired hen records', [DELETED], ['error farm/hens.py']],
    ['Do not reformat `farm/hens.py`.', [DELETED], ['error farm/hens.py']],
    ['The `farm/hens.py` module was removed.', [DELETED], []],
    ['Copy a model such as `farm/hens.py`.', [DELETED], ['warning farm/hens.py']],
    ['Create `farm/pens/` first.', [gone('farm/pens/gate.py')], ['info farm/pens/']],
    ['Gates are in `farm/pens/`.', [gone('farm/pens/gate.py')], ['warning farm/pens/']],
    [fence('markdown', 'Count eggs with `farm/hens.py`.'), [DELETED], ['warning farm/hens.py']],
    [fence('python', 'run("farm/hens.py")'), [DELETED], ['info farm/hens.py']],
    ['_More in farm/hens.py_ and *also farm/goats.py*', [gone('farm/goats.py')], ['error farm/goats.py']],
  ]);
});

describe('a line that was written after the break', () => {
  const late = (change: Commit, text: string, grade: string): Row => ['Be kind.', [change, writes(text)], [grade]];
  table(stalePath, [
    late(DELETED, '`farm/hens.py` gibt es nicht mehr.', 'info farm/hens.py'),
    late(DELETED, '- `farm/hens.py`: counts eggs', 'warning farm/hens.py'),
    late(DELETED, '## Removed files\n\n- `farm/hens.py`: counted eggs', 'info farm/hens.py'),
    late(MOVED, 'Eggs are counted in `farm/hens.py`.', 'warning farm/hens.py -> coop/hens.py (review)'),
    late(MOVED, '`coop/hens.py` vient de `farm/hens.py`.', 'info farm/hens.py -> coop/hens.py'),
    late(MOVED, 'In #412 we split up `farm/hens.py`.', 'info farm/hens.py -> coop/hens.py'),
  ]);
});

describe('a path that never existed', () => {
  table(stalePath, [
    ['Ducks are in `farm/ducks.py`.', [], ['info farm/ducks.py']],
    ['Ducks are in `farm/ducks.py`.\n\nHens are in `farm/hens.py`.', [], ['warning farm/ducks.py']],
    ['Ducks are in `farm/pond/`.\n\nHens are in `farm/hens.py`.', [], ['info farm/pond/']],
    ['Import it from `./farm/mill.js`.', [files('farm/mill.ts')], []],
    ['Import it from `./mill.js`.', [files('farm/mill.ts')], ['info ./mill.js']],
    ['It is in `farm/mill.js`.', [files('farm/mill.ts')], ['warning farm/mill.js -> farm/mill.ts']],
    [fence('sh', 'ruff check farm/ducks.py'), [], ['info farm/ducks.py']],
    [`\`farm/ducks.py\`:\n${fence('python', 'pass')}`, [], ['info farm/ducks.py']],
    [fence('sh', 'pip install -r farm/needs-gpu.txt'), [], ['warning farm/needs-gpu.txt']],
    [fence('sh', 'cd "$(mktemp -d)"', 'pip install -r farm/needs-gpu.txt'), [], ['info farm/needs-gpu.txt']],
    ['Start at `barnyard/farm/hens.py`.', [], []],
    ['Users write a `goats.toml`.', [], []],
    ['See `farm/Hens.py`.', [], ['warning farm/Hens.py -> farm/hens.py (review)']],
    ['See `farm/gate.py`.', [], ['warning farm/gate.py -> farm/pens/gate.py']],
  ]);
});

describe('a path that only ends like an old one', () => {
  const start = files('farm/yard/pens/gate.py', 'farm/yard/pump.py');
  const flat = moved('farm/yard/pens/gate.py', 'farm/stalls/gate.py');
  table(
    stalePath,
    [
      ['Hi.', [flat, writes('Die Ablage `pens/gate.py` ist verboten.')], ['info pens/gate.py -> farm/stalls/gate.py']],
      ['Hi.', [flat, writes('- `pens/gate.py`: das Tor')], ['warning pens/gate.py -> farm/stalls/gate.py']],
      ['Das Tor ist in `pens/gate.py`.', [flat], ['error pens/gate.py -> farm/stalls/gate.py (safe)']],
    ],
    start,
  );
});

describe('a package that went', () => {
  const start = {
    ...files('mill/specs/grind.py', 'farm/hens.py'),
    'mill/pyproject.toml': '[project]\nname = "mill"\n',
  };
  const lost = gone('mill/specs/grind.py', 'mill/pyproject.toml');
  const text = 'It is tested in `specs/grind.py`.';
  table(
    stalePath,
    [
      [text, [{ ...lost, ...writes(`Install the mill.\n\n${text}`) }], ['info specs/grind.py']],
      [text, [lost], ['warning specs/grind.py']],
    ],
    start,
  );
});

describe('repairs', () => {
  const pens = moved('farm/pens/gate.py', 'farm/yards/gate.py');
  const many = Array.from({ length: 30 }, (_, at) => (at === 0 ? 'farm/hens.py' : `farm/hens${at}.py`));
  const renames = many.slice(1).map((to, at) => ({ [many[at]]: null, [to]: source('farm/hens.py') }));
  table(stalePath, [
    ['See `farm/hens.py:3`.', [MOVED], ['error farm/hens.py -> coop/hens.py (safe)']],
    ['Read `farm/hens.py` and `coop/hens.py`.', [MOVED], ['error farm/hens.py -> coop/hens.py']],
    ['Name it well, e.g. `farm/hens.py`.', [MOVED], ['warning farm/hens.py -> coop/hens.py']],
    ['See `farm/pens/`.', [moved('farm/pens/gate.py', 'farm/gate.py')], ['error farm/pens/ -> farm/']],
    [
      fence('sh', 'n=$(timeout 9 python farm/hens.py)'),
      [moved('farm/hens.py', 'farm/hens.pyx')],
      ['error farm/hens.py -> farm/hens.pyx'],
    ],
    ['See `farm/hens.py:900`.', [MOVED], ['error farm/hens.py -> coop/hens.py (review)']],
    ['See `farm/pens/*.py`.', [pens], ['error farm/pens/ -> farm/yards/ (review)']],
    ['See `farm/pens/*.rb`.', [pens], ['error farm/pens/ -> farm/yards/']],
    ['See `farm/hens.py`.', renames, ['error farm/hens.py -> farm/hens29.py (safe)']],
    ['See `farm/hens.py`.', [{ ...DELETED, 'coop/hens.py': 'pass\n' }], ['error farm/hens.py -> coop/hens.py']],
    [
      'See `farm/hens.py`.',
      [moved('farm/hens.py', 'app/farm/hens.py'), { 'demo/farm/hens.py': source('farm/hens.py') }],
      ['error farm/hens.py -> app/farm/hens.py (safe)'],
    ],
  ]);

  test('the remarks of a tree keep their column', async () => {
    const tree = fence('', 'farm/', '├── pens/     # fences', '└── hens.py   # eggs');
    const [finding] = await findingsAfter(stalePath, [{ ...START, ...writes(tree) }, pens]);
    expect(finding.fix).toMatchObject({ safety: 'safe', edits: [{ column: 5, endColumn: 15, text: 'yards/    ' }] });
  });

  test('a file is followed through a commit that is too large for git to pair', async () => {
    const names = Array.from({ length: 1010 }, (_, at) => at);
    const text = (at: number, count: number) => Array.from({ length: count }, (_, n) => `a${at}_${n} = 1\n`).join('');
    const history = [
      Object.fromEntries(names.map((at) => [`old/m${at}.py`, text(at, 4)])),
      Object.fromEntries(
        names.flatMap((at) => [
          [`old/m${at}.py`, null],
          [`lib/n${at}.py`, text(at, 5)],
        ]),
      ),
    ];
    expect(await gradesOf(stalePath, history, 'See `old/m7.py`.')).toEqual(['error old/m7.py -> lib/n7.py (review)']);
  });
});

describe('links', () => {
  const nested = (target: string) => writes(`See [the gate](${target}).`, 'farm/AGENTS.md');
  const local = 'file:///home/kim/barn/farm/hens.py';
  table(staleLink, [
    ['Be kind.', [nested('../farm/pens/gate.py')], []],
    ['Be kind.', [nested('../../farm/pens/gate.py')], ['warning ../../farm/pens/gate.py -> pens/gate.py (review)']],
    ['Be kind.', [nested('../../tractor/README.md')], []],
    [`See [hens](${local}).`, [], []],
    [`See [hens](${local}).`, [MOVED], [`error ${local} -> coop/hens.py (review)`]],
  ]);
});

describe('a whole file', () => {
  const list = (paths: string[]) => writes(paths.map((path) => `- Read \`${path}\`.`).join('\n'));
  const five = ['ash', 'elm', 'fir', 'oak', 'yew'].map((name) => `wood/${name}.py`);

  test.each([
    [0, 'most of the paths in CLAUDE.md lead nowhere'],
    [6, undefined],
  ])('with five dead paths and %i that are there has the cause %j', async (count, cause) => {
    const kept = Array.from({ length: count }, (_, at) => `field/crop${at}.py`);
    const history = [{ ...files(...five, ...kept), ...list([...five, ...kept]) }, gone(...five)];
    expect((await findingsAfter(stalePath, history)).map((finding) => finding.cause)).toEqual(five.map(() => cause));
  });

  test.each([
    ['CLAUDE.md', ['warning CLAUDE.md']],
    ['.claude/commands/chop.md', []],
  ])('%s, whose paths never existed, has the warnings %j', async (path, warnings) => {
    const grades = await gradesOf(stalePath, [{ ...START, [path]: list(five)['CLAUDE.md'] }]);
    expect(grades.filter((grade) => !grade.startsWith('info'))).toEqual(warnings);
  });
});

describe('text that stays true', () => {
  const history = [files('wood/ash.py', 'wood/elm.py'), gone('wood/ash.py')];

  test.each([
    ['Use `wood/elm.py`, not `wood/ash.py`.', ['info wood/ash.py']],
    ['Use `wood/elm.py` instead of `wood/ash.py`.', ['info wood/ash.py']],
    ['Never edit `wood/ash.py`.', ['error wood/ash.py']],
    ['## Recent Changes\n\n- Sawing is in `wood/ash.py`.', ['info wood/ash.py']],
  ])('%s', async (text, expected) => {
    expect(await gradesOf(stalePath, history, text)).toEqual(expected);
  });

  test('a path that starts with the name of the checkout is no warning, and has no fix', async () => {
    const grades = await gradesOf(
      stalePath,
      [files('wood/planks/elm.py', 'a/b/c/sawmill/x.py')],
      'See `sawmill/wood/planks/elm.py`.',
    );
    expect(grades.filter((grade) => !grade.startsWith('info') || grade.endsWith(')'))).toEqual([]);
  });
});

test('a document that moved with its folder keeps its history', async () => {
  const guide = 'Read `saw.rs` first.\n';
  const history = [
    { 'mill/AGENTS.md': guide, ...files('mill/src/saw.rs', 'mill/src/lib.rs') },
    { ...gone('mill/AGENTS.md', 'mill/src/saw.rs', 'mill/src/lib.rs'), 'yard/AGENTS.md': guide, ...files('yard/a.rs') },
  ];
  expect(await gradesOf(stalePath, history)).toEqual([expect.stringMatching(/^(?:error|warning) saw\.rs/)]);
});

test('a rule vouches for a page of its own folder, and for no other', async () => {
  const rule = writes('See `.claude/rules/glue.md`.\n\nSee `notes/glue.md`.', '.claude/rules/saw.md');
  expect(await gradesOf(stalePath, [{ ...rule, ...files('notes/oak.md') }])).toEqual([
    'warning .claude/rules/glue.md',
    'info notes/glue.md',
  ]);
});

test('a path is not hidden by an ignored folder that it cannot mean', async () => {
  const start = { '.gitignore': '.claude/*\n!.claude/rules/\n', ...files('wood/elm.py') };
  const history = [{ ...start, '.claude/rules/saw.md': 'Read `wood/planks.py` and `wood/elm.py`.\n' }];
  expect(await gradesOf(stalePath, history)).toEqual(['warning wood/planks.py']);
});

test.each([
  ['Ask `.claude/agents/feller.md`, then `.claude/agents/planer.md`.', 'warning'],
  ['Ask `.claude/agents/planer.md`.', 'info'],
])('a command that needs a subagent which never existed: %s', async (text, severity) => {
  const history = [{ '.claude/commands/saw.md': `${text}\n`, '.claude/agents/feller.md': 'Fell trees.\n' }];
  expect(await gradesOf(stalePath, history)).toEqual([`${severity} .claude/agents/planer.md`]);
});

test.each([
  [1, 'safe'],
  [3, 'review'],
])('a folder that moved, and then lost %i of its 4 files, has a fix that is %s', async (count, safety) => {
  const names = ['ash', 'elm', 'fir', 'oak'];
  const into = (folder: string, some = names) =>
    Object.fromEntries(some.map((name) => [`${folder}/${name}.py`, `# All about the ${name}\n`.repeat(5)]));
  const leave = (folder: string, some = names) => gone(...Object.keys(into(folder, some)));
  const left = names.slice(0, count);
  const history = [
    into('old/trees'),
    { ...leave('old/trees'), ...into('new/trees') },
    { ...leave('new/trees', left), ...into('park', left) },
  ];
  expect(await gradesOf(stalePath, history, 'See `old/trees/`.')).toEqual([
    `error old/trees/ -> new/trees/ (${safety})`,
  ]);
});

describe('an entry of a tree that no commit had', () => {
  const names = ['barn', 'coop', 'dairy', 'hive', 'mill', 'silo', 'well'];
  const tree = (real: string[]) =>
    fence('', 'farm/', '├── yard/', ...real.map((name) => `│   ├── ${name}/`), '├── orchard/', '└── vineyard/');
  const start = files(...names.map((name) => `farm/yard/${name}/a.py`));
  table(
    stalePath,
    [
      [tree(names), [], ['warning orchard/', 'warning vineyard/']],
      [tree(names.slice(0, 2)), [], ['info orchard/', 'info vineyard/']],
    ],
    start,
  );
});

test('an arrow that touches an entry of a tree begins its remark', async () => {
  const tree = fence('', 'farm/', '├── goats.py→ milk', '└── hens.py← eggs');
  expect(await gradesOf(stalePath, [START], tree)).toEqual([]);
  expect(await gradesOf(stalePath, [START, DELETED], tree)).toEqual(['warning hens.py']);
});

test('a file that moved and then went has both changes as evidence', async () => {
  const history = [{ ...START, ...writes('See `farm/hens.py`.') }, MOVED, gone('coop/hens.py')];
  const [finding] = await findingsAfter(stalePath, history);
  expect(finding.evidence.map(({ text }) => text)).toEqual(['renamed to coop/hens.py', 'then deleted']);
});

test.each([
  ['.cursor/rules/', 'feed.mdc', 'warning'],
  ['.cursor/tallies/', 'may.md', 'info'],
])('a command that names the deleted folder %s, which held %s, gets: %s', async (folder, name, grade) => {
  const start = { ...files(folder + name), ...writes(`Look into \`${folder}\`.`, '.claude/commands/feed.md') };
  expect(await gradesOf(stalePath, [start, gone(folder + name)])).toEqual([`${grade} ${folder}`]);
});

test('a name that is like that of its own document gets no suggestion', async () => {
  const [finding] = await findingsAfter(stalePath, [writes('Save `TALLY.md`.', '.claude/commands/tally.md')]);
  expect(finding.message).toBe('TALLY.md does not exist');
});

describe('a name that may stand for any file', () => {
  const renamed = moved('TALLY.py', 'tally.py');
  table(
    stalePath,
    [
      ['Keep `TALLY.py` short.', [renamed], ['error TALLY.py -> tally.py (safe)']],
      [
        'Keep `tally.py` short.\n\nLoud names such `TALLY.py` hurt.',
        [renamed],
        ['error TALLY.py -> tally.py (review)'],
      ],
      [fence('sh', 'cat TALLY.py'), [renamed], ['info TALLY.py -> tally.py']],
    ],
    files('TALLY.py'),
  );
});

test.each([
  ['CLAUDE.md', 'error'],
  ['pump/CLAUDE.md', 'info'],
])('a host’s file at the root that went is, in %s, an %s', async (path, grade) => {
  const start = { ...files('.mcp.json'), ...writes('It reads `./.mcp.json`.', path) };
  const grades = await gradesOf(stalePath, [start, moved('.mcp.json', 'kit/servers.json')]);
  expect(grades.map((one) => one.split(' ')[0])).toEqual([grade]);
});

describe('a line that the removal itself wrote', () => {
  const text = 'Zuerst lag alles in `farm/hens.py`.';
  table(stalePath, [
    ['Eggs.', [{ ...MOVED, ...writes(text) }], ['info farm/hens.py -> coop/hens.py']],
    ['Eggs.', [MOVED, writes(text)], ['warning farm/hens.py -> coop/hens.py (review)']],
  ]);
});

test.each([
  ['docs/use.md', fence('sh', 'peck --all farm/hens.py'), 'info farm/hens.py -> coop/hens.py'],
  ['docs/use.md', fence('sh', 'ruff check farm/hens.py'), 'error farm/hens.py -> coop/hens.py (safe)'],
])('a page %s that shows %j gets: %s', async (path, text, grade) => {
  const start = {
    ...START,
    'package.json': '{"name": "peck", "bin": {"peck": "a.js"}}',
    ...writes(`Read [this](${path}).`),
    ...writes(text, path),
  };
  expect(await gradesOf(stalePath, [start, MOVED])).toEqual([grade]);
});

test('a link that starts from the root, in a file below it, has no safe fix', async () => {
  const start = { ...START, ...writes('See [hens](farm/hens.py).', '.github/copilot-instructions.md') };
  expect(await gradesOf(staleLink, [start, MOVED])).toEqual(['error farm/hens.py -> coop/hens.py (review)']);
});

test('a script that changed its language has no fix', async () => {
  const history = [files('farm/feed.js'), moved('farm/feed.js', 'farm/feed.ts')];
  expect(await gradesOf(staleCommand, history, 'Run `node farm/feed.js`.')).toEqual([
    'error farm/feed.js -> farm/feed.ts',
  ]);
});

test('a remark that goes on in the next line is no entry of a tree', async () => {
  const tree = fence('', 'farm/', '  hens.py    counted by', '             tally.py daily', '  goats.py', '  ducks.py');
  expect(await gradesOf(stalePath, [START], tree)).toEqual(['warning ducks.py']);
});
