import { expect, test } from 'vitest';
import { incompleteList } from '../../../src/claims/checks/incomplete-list.ts';
import { type Commit, findingsAfter, gradesOf } from '../../support/claims.ts';
import { repository } from '../../support/project.ts';

const files = (...paths: string[]): Commit => Object.fromEntries(paths.map((path) => [path, `// all about ${path}\n`]));
const table = (lead: string, ...cells: string[]) =>
  `${lead}\n\n| Name | Does |\n|---|---|\n${cells.map((cell) => `| ${cell} | its part |`).join('\n')}`;
const bullets = (lead: string, ...items: string[]) =>
  `${lead}\n\n${items.map((item) => `- ${item}: its part`).join('\n')}`;
const tree = (...lines: string[]) => ['```', ...lines, '```'].join('\n');

const JOBS = files('app/jobs/mail.py', 'app/jobs/bill.py', 'app/jobs/sweep.py', 'app/jobs/__init__.py');
const NEW = files('app/jobs/export.py');
const NAMES = ['`mail.py`', '`bill.py`', '`sweep.py`'];
const TABLE = table('## Aufgaben in `app/jobs/`', ...NAMES);
const BULLETS = `${bullets('In `app/jobs/`:', ...NAMES)}\n\nAll of them use \`clock.py\`.`;
const OTHER = files('app/jobs/clock.py');
const BRANCH = ['app/', '└── jobs/', '    ├── mail.py', '    ├── bill.py', '    ├── sweep.py'];

test.each([
  ['a table that is complete', TABLE, [JOBS], []],
  ['a table', TABLE, [JOBS, NEW], ['warning mail.py']],
  ['a table with CRLF', TABLE.replaceAll('\n', '\r\n'), [JOBS, NEW], ['warning mail.py']],
  ['bullets that had left one out, and lack one more', BULLETS, [{ ...JOBS, ...OTHER }, NEW], ['info mail.py']],
  [
    'bullets that had left one out, and lack two more',
    BULLETS,
    [
      { ...JOBS, ...OTHER },
      { ...NEW, ...files('app/jobs/rate.py') },
    ],
    ['warning mail.py'],
  ],
  ['a tree', tree(...BRANCH), [JOBS, NEW], ['warning jobs/']],
  ['modules in bold', bullets('The jobs:', '**mail**', '**bill**', '**sweep**'), [JOBS, NEW], ['warning mail']],
  [
    'links',
    bullets('## Jobs', ...['mail', 'bill', 'sweep'].map((name) => `[${name}](app/jobs/${name}.py)`)),
    [JOBS, NEW],
    ['warning app/jobs/mail.py'],
  ],
  [
    'a short tree far behind',
    tree(...BRANCH),
    [JOBS, files(...[...'wxyz'].map((x) => `app/jobs/${x}${x}.py`))],
    ['info jobs/'],
  ],
  ['names on the line of their folder', '- `app/jobs/`: mail, bill and sweep.', [JOBS, NEW], ['warning app/jobs/']],
  ['a line that is complete', '- `app/jobs/`: mail, bill and sweep.', [JOBS], []],
  ['a line with remarks', '- `app/jobs/` — `mail` (a, b), `bill`, `sweep`', [JOBS, NEW], ['warning app/jobs/']],
  [
    'a comment in a tree',
    tree('app/', '├── web/', '└── jobs/  # 任务：mail、bill、sweep'),
    [{ ...JOBS, ...files('app/web/a.py') }, NEW],
    ['warning jobs/'],
  ],
  ['a few names in brackets', '- `app/jobs/`: tasks (mail, bill, sweep)', [JOBS, NEW], ['info app/jobs/']],
  [
    'a sketch',
    tree(...BRANCH),
    [{ ...JOBS, ...files(...[...'xyz'].map((x) => `app/jobs/${x}${x}/a.py`)) }, NEW],
    ['info jobs/'],
  ],
  [
    'a tree that leaves out pictures',
    tree(...BRANCH),
    [{ ...JOBS, ...files(...[...'xyz'].map((x) => `app/jobs/${x}.png`)) }, NEW],
    ['warning jobs/'],
  ],
  [
    "a plugin's tree of a folder outside it",
    'See [the kit](kit/README.md).',
    [{ ...JOBS, 'kit/.claude-plugin/plugin.json': '{}', 'kit/README.md': tree(...BRANCH) }, NEW],
    ['info jobs/'],
  ],
  ['a line that ends openly', '- `app/jobs/`: mail, bill, sweep, usw.', [JOBS, NEW], []],
  ['a line of examples', '- `app/jobs/`: Aufgaben (etwa mail, bill, sweep)', [JOBS, NEW], []],
  ['a line that never was complete', '- `app/jobs/`: mail, bill, sweep', [{ ...JOBS, ...NEW }], []],
  ['a line that goes on to the newcomer', '- `app/jobs/`: mail, bill, sweep. Also export.', [JOBS, NEW], []],
  ['a tree that is open', tree(...BRANCH, '    └── …'), [JOBS, NEW], []],
  ['a tree with a pattern', tree(...BRANCH, '    └── ex*.py'), [JOBS, NEW], []],
  ['a tree that is open on another level', tree(...BRANCH, '└── ...'), [JOBS, NEW], ['warning jobs/']],
  ['a table that is open', table('## Jobs', ...NAMES, '...'), [JOBS, NEW], []],
  ['a table that never was complete', TABLE, [{ ...JOBS, ...NEW }, files('app/jobs/purge.py')], []],
  ['a table that was written last', 'Hello.', [JOBS, NEW, { 'CLAUDE.md': TABLE }], []],
  ['a newcomer that is named elsewhere', `${TABLE}\n\nRun export.py by hand.`, [JOBS, NEW], []],
  ['a newcomer whose name is a word of the text', `${TABLE}\n\nWe export daily.`, [JOBS, NEW], ['warning mail.py']],
  ['newcomers of other sorts', TABLE, [JOBS, files('app/jobs/test_mail.py', 'app/jobs/_x.py', 'app/jobs/a.sql')], []],
  [
    'a new folder that shares its name with a file in the text',
    `${tree('libs/', '├── net/', '├── disk/', '└── time/')}\n\nSee \`log.c\`.`,
    [files('libs/net/a.c', 'libs/disk/b.c', 'libs/time/c.c'), files('libs/log/d.c')],
    ['warning libs/'],
  ],
  ['a selection', table('## Key files in `app/jobs/`', ...NAMES), [JOBS, NEW], ['info mail.py']],
  ['a table of other things too', table('## Jobs', ...NAMES, '`cron`', '`redis`'), [JOBS, NEW], ['info mail.py']],
  [
    'bullets in a linked page',
    'See [more](jobs.md).',
    [{ ...JOBS, 'jobs.md': bullets('## Jobs', ...NAMES) }, NEW],
    ['info mail.py'],
  ],
  ['three names with no folder', table('## Parts', ...NAMES), [JOBS, NEW], []],
  [
    'a member that was only renamed',
    table('## Jobs', ...NAMES, '`old.py`'),
    [
      { ...JOBS, 'app/jobs/old.py': 'print(1)\n' },
      { 'app/jobs/old.py': null, 'app/jobs/young.py': 'print(1)\n' },
    ],
    [],
  ],
  [
    'a table that was reworded, and moved to another file',
    TABLE,
    [JOBS, NEW, { 'CLAUDE.md': null, 'AGENTS.md': TABLE.replaceAll('its part', 'a job') }],
    ['warning mail.py'],
  ],
])('%s', async (_, text, history, expected) => {
  expect(await gradesOf(incompleteList, history, text)).toEqual(expected);
});

test('skills are known by their commands, and one finding names all newcomers and the first commit', async () => {
  const skills = (...names: string[]) => files(...names.map((name) => `.claude/skills/${name}/SKILL.md`));
  const text = table('## Skills', '`/ship <stage>`', '`/triage`', '`/bisect`');
  const history = [
    { 'CLAUDE.md': text, ...skills('ship', 'triage', 'bisect') },
    files('.claude/skills/shared/notes.md'),
    skills('translate'),
    skills('profile'),
  ];
  expect(await findingsAfter(incompleteList, history)).toMatchObject([
    {
      line: 5,
      message: 'the table of .claude/skills/ lacks translate/ and profile/',
      evidence: [{ commit: { subject: 'Change 2' } }, { text: 'not named in this file: translate/, profile/' }],
    },
  ]);
});

const cli = (...names: string[]) => ({
  'package.json': '{ "name": "loom", "bin": { "loom": "src/cli.js" } }',
  'src/cli.js': names.map((name) => `program.command('${name}');\n`).join(''),
});
const COMMANDS = table('## Usage', '`loom warp <file>`', '`loom weave`', '`loom cut --all`');

test.each([
  ['all', COMMANDS, [cli('warp', 'weave', 'cut')], []],
  [
    'all but a new one',
    COMMANDS,
    [cli('warp', 'weave', 'cut'), cli('warp', 'weave', 'cut', 'dye')],
    ['warning loom warp <file>'],
  ],
  ['some', COMMANDS, [cli('warp', 'weave', 'cut', 'spin'), cli('warp', 'weave', 'cut', 'spin', 'dye')], []],
  [
    'all but one in the text',
    `${COMMANDS}\n\nThen \`loom dye\`.`,
    [cli('warp', 'weave', 'cut'), cli('warp', 'weave', 'cut', 'dye')],
    [],
  ],
])('a table of subcommands that has %s', async (_, text, history, expected) => {
  expect(await gradesOf(incompleteList, history, text)).toEqual(expected);
});

test('a file that came in a merge is not taken for an uncommitted one', () => {
  const project = repository({ 'CLAUDE.md': tree(...BRANCH), ...JOBS });
  project.git('checkout', '-qb', 'side');
  project.git('commit', '-q', '--allow-empty', '-m', 'Side');
  project.git('checkout', '-q', '-');
  project.git('merge', '-q', '--no-ff', '--no-commit', 'side');
  project.write(NEW);
  project.git('add', '-A');
  project.git('commit', '-qm', 'Merge');
  project.write(files('app/jobs/purge.py'));
  expect(project.json('check', '--only', 'incomplete-list').findings).toMatchObject([
    {
      message: 'the tree of app/jobs/ lacks purge.py and export.py',
      evidence: [{ text: 'purge.py was added, not yet committed' }, {}],
    },
  ]);
});

test('the command reports a newcomer before it is committed, until the tree has it', () => {
  const project = repository({ 'CLAUDE.md': tree(...BRANCH), ...JOBS });
  project.write(NEW);
  expect(project.findings('--only', 'incomplete-list')).toEqual(['CLAUDE.md:3 warning incomplete-list jobs/']);
  project.write({ 'CLAUDE.md': tree(...BRANCH, '    └── export.py') });
  expect(project.findings('--only', 'incomplete-list')).toEqual([]);
});
