import { expect, test } from 'vitest';
import { connectFeatures } from '../../src/doors/extensions.ts';
import { runCheck } from '../../src/engine/check.ts';
import { bareRepository, type Commit } from '../support/claims.ts';
import { source } from '../support/project.ts';

const kiln = (name: string) => `export function ${name}(tray: string) {\n  return tray;\n}\n`;
const env = (name: string) => `export const glazeColour = process.env.${name};\n`;
const CODE: Commit = {
  'src/kiln.ts': kiln('fireKiln'),
  'src/glaze.ts': env('GLAZE_COLOUR'),
  'src/wheel.ts': source('wheel'),
  'src/shapes/bowl.ts': source('bowl'),
  'package.json': '{ "scripts": { "bake": "node bake.js" } }',
};
const RENAMED = { 'src/kiln.ts': kiln('heatOven') };
const NO_WHEEL = { 'src/wheel.ts': null };
const doc = (text: string) => ({ 'CLAUDE.md': `${text}\n` });

/** The last commit is the change. Info is left out. */
async function gate(history: Commit[]) {
  connectFeatures();
  const { root, env } = bareRepository(history);
  const report = await runCheck({ cwd: root, env, at: 'main', since: 'main^', only: ['documentation'] });
  expect(report.checks.filter(({ status }) => status === 'failed')).toEqual([]);
  return report.findings.map(({ severity, subject }) => `${severity} ${subject}`);
}

test.each<[string, string, Commit, string[]]>([
  ['a function', 'Call `fireKiln()` last.', RENAMED, ['error fireKiln']],
  ['a function behind its file', 'See `src/kiln.ts:fireKiln`.', RENAMED, ['error fireKiln']],
  ['a function that only a sample calls', '```ts\nuse(fireKiln(tray));\n```', RENAMED, ['warning fireKiln']],
  ['a function that no text names', 'Spin `src/wheel.ts`.', RENAMED, []],
  ['a function in an example', 'Name it with a verb, for example `fireKiln()`.', RENAMED, ['error fireKiln']],
  ['a bare name beside a word of making', 'Output is written by `wheel.ts`.', NO_WHEEL, ['error wheel.ts']],
  ['a folder', 'Forms, such as `src/shapes/`, are plain.', { 'src/shapes/bowl.ts': null }, ['error src/shapes/']],
  [
    'a variable, and brings a field that may stand for it',
    'Set `GLAZE_COLOUR`.',
    { 'src/glaze.ts': `${env('TINT')}let glaze_colour;` },
    [],
  ],
  ['a variable', 'Set `GLAZE_COLOUR`.', { 'src/glaze.ts': env('TINT') }, ['error GLAZE_COLOUR']],
  ['a script', 'Run `npm run bake`.', { 'package.json': '{ "scripts": {} }' }, ['error bake']],
  ['a function that moves', 'Call `fireKiln()`.', { 'src/kiln.ts': null, 'src/oven.ts': kiln('fireKiln') }, []],
  ['a function that moves to a test', 'Call `fireKiln()`.', { ...RENAMED, 'test/kiln.ts': kiln('fireKiln') }, []],
  ['a function that the text forbids', 'Use the queue, not `fireKiln()`.', RENAMED, ['warning fireKiln']],
  ['a file that may be absent', 'If it exists, run `test -f src/wheel.ts`.', NO_WHEEL, []],
])('the change removes %s', async (_, text, change, expected) => {
  expect(await gate([{ ...CODE, ...doc(text) }, change])).toEqual(expected);
});

const potter = (comment: string, parameter: string) =>
  `# ${comment}\ndef throw_pot(\n    clay,\n    ${parameter},\n):\n    pass\n`;
const METHOD = '    def throw_pot(self):\n        pass\n';
const QUOTES = '    """\n';

test.each<[string, string, string, string[]]>([
  ['a parameter is renamed', potter('For pots', 'speed'), potter('For pots', 'pace'), ['error speed']],
  ['it is, below the word "function"', potter('A function', 'speed'), potter('A function', 'pace'), ['error speed']],
  ['it gets a docstring', `class Wheel:\n${METHOD}`, `class Wheel:\n${QUOTES}    Turns.\n${QUOTES}${METHOD}`, []],
  [
    'it is put in a docstring',
    `class Wheel:\n${METHOD}`,
    `class Wheel:\n${QUOTES}${METHOD}${QUOTES}`,
    ['error throw_pot'],
  ],
])("a function's own line is left alone, and %s", async (_, before, after, expected) => {
  const start = { ...doc('Call `throw_pot(clay, speed)`.'), 'src/pot.py': before };
  expect(await gate([start, { 'src/pot.py': after }])).toEqual(expected);
});

test.each<[string, Commit]>([
  ['a comment', { 'src/notes.ts': '// fireKiln is slow\n' }],
  ['a changelog', { 'CHANGELOG.md': 'Added `fireKiln()`.\n' }],
  ['a test', { 'test/kiln.test.ts': "import { fireKiln } from '../src/kiln';\n" }],
  ['the name of a file', { 'src/fireKiln.ts': source('other') }],
])('a name that lingers in %s is gone all the same', async (_, leftover) => {
  expect(await gate([{ ...CODE, ...leftover, ...doc('Call `fireKiln()`.') }, RENAMED])).toEqual(['error fireKiln']);
});

test.each<[string, Commit, string[]]>([
  ['rewrapped', doc('Always call\n`fireKiln()` before the\ndoor is shut.'), ['error fireKiln']],
  ['made an item', doc('  - Always call `fireKiln()` before the door is shut'), ['error fireKiln']],
  ['reworded', doc('Call `fireKiln()` once before the door is shut.'), ['error fireKiln']],
  [
    'renamed',
    { 'CLAUDE.md': null, 'AGENTS.md': 'Always call `fireKiln()` before the door is shut.\n' },
    ['error fireKiln'],
  ],
  [
    'moved to a rule',
    { ...doc('See the rules.'), '.claude/rules/kiln.md': 'Always call `fireKiln()` before the door is shut.\n' },
    ['error fireKiln'],
  ],
  ['mended', doc('Always call `heatOven()` before the door is shut.'), []],
  ['mended, with the old name', doc('Always call `heatOven()` (früher `fireKiln()`) before the door is shut.'), []],
  ['made to tell of it', doc('`fireKiln()` gibt es nicht mehr.'), []],
  ['deleted', { 'CLAUDE.md': null }, []],
])('a function is renamed, and its instruction is %s', async (_, edit, expected) => {
  const base = { ...CODE, ...doc('Always call `fireKiln()` before the door is shut.') };
  expect(await gate([base, { ...RENAMED, ...edit }])).toEqual(expected);
  // When the function went earlier, no such edit is to blame.
  expect(await gate([base, RENAMED, edit])).toEqual([]);
});

test.each<[string, string[]]>([
  ['Pots are trimmed in `src/trim.ts`.', ['error src/trim.ts']],
  ['Pots are turned in `src/wheel.ts`.', []],
  ['See [the guide](docs/firing.md).', ['error docs/firing.md']],
  ['Lint with `npm run lint`.', ['error lint']],
  ['Rufe `coolKiln()` aus `src/kiln.ts` auf.', ['error coolKiln']],
  ['`src/kiln.ts` exports `coolKiln()`.', ['error coolKiln']],
  ['| `coolKiln()` | `kiln.ts` |\n|---|---|', ['error coolKiln']],
  ['Call `fireKiln()` from `src/kiln.ts`.', []],
  ['In `src/kiln.ts`, prefer `queueMicrotask()`.', []],
  ['Add `coolKiln()` to `src/kiln.ts` if it is needed.', []],
  ['`src/wheel.ts` wandert später nach `src/shapes/wheel.ts`.', ['warning src/shapes/wheel.ts']],
  ['See `src/kiln.ts:coolKiln`.', ['error coolKiln']],
  ['See `src/kiln.ts:fireKiln` and `src/kiln.ts#L1`.', []],
  ['Getrimmt wird in `src/trim.ts`.', ['error src/trim.ts']],
  ['Erstelle dafür `src/trim.ts`.', ['warning src/trim.ts']],
  ['新建 `src/trim.ts`。', ['warning src/trim.ts']],
  ['- [ ] Trimming, in `src/trim.ts`', ['warning src/trim.ts']],
  ['- Trimming, in `src/trim.ts`', ['error src/trim.ts']],
  ['Lids are cut in `src/lids/cutter.ts`.', ['error src/lids/cutter.ts']],
  ['React does it in `packages/scheduler/loop.ts`.', []],
  ['Nunca uses `setTimeout()` en `src/kiln.ts`.', ['warning setTimeout']],
])('the change adds: %s', async (text, expected) => {
  const start = 'We lint all code. Start at `src/glaze.ts`.';
  expect(await gate([{ ...CODE, ...doc(start) }, doc(`${start}\n\n## More\n\n${text}`)])).toEqual(expected);
});

test('a moved page answers for the links that the move broke, and not for one that was dead', async () => {
  const page = '[wheel](../../src/wheel.ts) and [lathe](../../src/lathe.ts)\n';
  const moved = { '.claude/rules/a.md': null, '.claude/rules/clay/a.md': page };
  expect(await gate([{ ...CODE, '.claude/rules/a.md': page }, moved])).toEqual(['error ../../src/wheel.ts']);
});

test('a bare name follows its file to a folder, and fails when it is deleted there', async () => {
  const base = { 'potter.go': source('potter'), ...doc('Orders come in through `potter.go`.') };
  const moved = { 'potter.go': null, 'app/potter.go': source('potter') };
  expect(await gate([base, moved, { 'app/potter.go': null }])).toEqual(['error potter.go']);
});

test('a file with two dots in its name is not taken for a member of its neighbour', async () => {
  const base = { ...CODE, 'src/kiln.generated.ts': source('made'), ...doc('Types are in `src/kiln.generated.ts`.') };
  expect(await gate([base, { 'src/kiln.generated.ts': null }])).toEqual(['error src/kiln.generated.ts']);
});

test('mending the paths of a moved folder does not answer for one that never existed', async () => {
  const text = (folder: string) => doc(`Use \`src/${folder}/bowl.ts\`.\n\nThen \`src/${folder}/vase.ts\`.`);
  const moved = { 'src/shapes/bowl.ts': null, 'src/forms/bowl.ts': source('bowl') };
  expect(await gate([{ ...CODE, ...text('shapes') }, moved, text('forms')])).toEqual(['warning src/forms/vase.ts']);
});

test.each([
  ['Always call `fireKiln()` last.', ['error fireKiln']],
  ['We used to call `fireKiln()` last.', []],
])('after a function has gone, the change adds: %s', async (text, expected) => {
  expect(await gate([{ ...CODE, ...doc('# Pots') }, RENAMED, doc(`# Pots\n\n${text}`)])).toEqual(expected);
});

test('a route of one segment is a name too', async () => {
  const server = (route: string) => ({ 'src/server.ts': `app.get('${route}', showPots);\n` });
  const base = { ...server('/list_pots'), ...doc('The shop polls `/list_pots`.') };
  expect(await gate([base, server('/pots')])).toEqual(['error /list_pots']);
  expect(await gate([base, { 'src/server.ts': null, 'src/app.ts': "app.get('/list_pots', show);\n" }])).toEqual([]);
});

test.each([
  ['becomes a dependency', 'kiln-tools', ['warning fireKiln']],
  ['goes while another dependency comes', 'left-pad', ['error fireKiln']],
])('a package %s', async (_, dependency, expected) => {
  const base = { 'package.json': '{}', 'kiln_tools/main.ts': kiln('fireKiln'), ...doc('Call `fireKiln()`.') };
  const manifest = JSON.stringify({ dependencies: { [dependency]: '1.0.0' } });
  expect(await gate([base, { 'kiln_tools/main.ts': null, 'package.json': manifest }])).toEqual(expected);
});

test.each([
  ['./index.ts', []],
  ['./scripts/fire.ts', ['./scripts/fire.ts']],
])('the change adds a command that runs %s', async (script, errors) => {
  const base = { ...CODE, 'scripts/load.ts': source('load'), ...doc('# Pots') };
  const found = await gate([base, doc(`# Pots\n\n\`\`\`sh\nbun ${script}\n\`\`\``)]);
  expect(found.filter((one) => one.startsWith('error'))).toEqual(errors.map((path) => `error ${path}`));
});

test.each<[string, Commit, string]>([
  ['a dependency', { 'package.json': '{ "dependencies": { "kiln-tools": "1.0.0" } }' }, 'warning'],
  ['a repository that a page links to', { 'README.md': 'See https://github.com/pots/kiln-tools.\n' }, 'warning'],
  ['nothing', { 'README.md': 'We dropped kiln-tools.\n' }, 'error'],
])('paths inside a deleted package, and a command that drove it, when it becomes %s', async (_, change, severity) => {
  const gone = {
    'firing/kiln_tools/main.ts': kiln('fireKiln'),
    'firing/probes/heat.ts': source('heat'),
    '.claude/commands/fire-up.md': 'Run the probes of firing/ first.\n',
  };
  const text = doc('Heat is in `probes/heat.ts`.\n\nStart in `firing/kiln_tools/main.ts`.\n\nType `/fire-up`.');
  const deleted = Object.fromEntries(Object.keys(gone).map((path) => [path, null]));
  const found = await gate([
    { 'package.json': '{}', ...gone, ...text },
    { ...deleted, ...change },
  ]);
  expect(found.sort()).toEqual(
    ['error firing/kiln_tools/main.ts', `${severity} probes/heat.ts`, `${severity} fire-up`].sort(),
  );
});

test.each([
  ['*/photos/*', []],
  ['*/films/*', ['error src/shapes/photos/']],
])('the change adds a folder to the text, and git ignores %s', async (rule, expected) => {
  const base = { ...CODE, 'src/.gitignore': `${rule}\n`, ...doc('# Pots') };
  expect(await gate([base, doc('# Pots\n\nPictures lie in `src/shapes/photos/`.')])).toEqual(expected);
});

test.each([
  ['--slow-cool', 'warning slowCool'],
  ['--quick', 'error slowCool'],
])('the change removes a field, and the code keeps the flag %s', async (flag, expected) => {
  const types = { 'src/types.ts': 'export interface Firing {\n  slowCool: boolean;\n}\n' };
  const base = { ...types, 'src/run.ts': `args.push('${flag}');\n`, ...doc('Cooling goes by `slowCool`.') };
  expect(await gate([base, { 'src/types.ts': null }])).toEqual([expected]);
});

test.each([
  ['Steps: `loadTray()`, `fireKiln()`, `coolTray()`.', ['error fireKiln']],
  ['Steps: `loadTray()`, `fireKiln()` → `heatOven()`.', []],
])('a function is renamed, and its list becomes: %s', async (text, expected) => {
  const trays = { 'src/tray.ts': kiln('loadTray') + kiln('coolTray') };
  const base = { ...CODE, ...trays, ...doc('Steps: `loadTray()`, `fireKiln()`.') };
  expect(await gate([base, { ...RENAMED, ...doc(text) }])).toEqual(expected);
});

test.each([
  ['GLAZE_DEPTH', ['warning GLAZE_DEPTH']],
  ['NODE_DEBUG', []],
])('the change adds the variable %s, far from the others', async (name, expected) => {
  const start = 'Set `GLAZE_COLOUR` and `GLAZE_SHINE`.';
  const base = { ...CODE, 'src/shine.ts': env('GLAZE_SHINE'), ...doc(start) };
  expect(await gate([base, doc(`${start}\n\n## More\n\nSet \`${name}\` too.`)])).toEqual(expected);
});

test('a line number that the change shifts is a warning', async () => {
  const base = { ...CODE, ...doc('We return the tray at `src/kiln.ts:2`.') };
  const longer = { 'src/kiln.ts': '// Hot.\n'.repeat(20) + kiln('fireKiln') };
  expect(await gate([base, longer])).toEqual(['warning src/kiln.ts:2']);
});

test.each([
  ['Our plan drops `wheel.ts`.', 'warning wheel.ts'],
  ['Pots are turned in `src/wheel.ts`.', 'error src/wheel.ts'],
])('the change deletes a file, and a linked page says: %s', async (text, expected) => {
  const base = { ...CODE, ...doc('Read [the lessons](docs/lessons.md).'), 'docs/lessons.md': `${text}\n` };
  expect(await gate([base, NO_WHEEL])).toEqual([expected]);
});

test.each([
  ['Menu.setLabel', 'warning setLabel'],
  ['setLabel', 'error setLabel'],
])('the change removes a string that the text gives as %s', async (name, expected) => {
  const base = {
    ...CODE,
    'src/patch.ts': "if (key === 'setLabel') wrap(key);\n",
    ...doc(`Titles come from \`${name}\`.`),
  };
  expect(await gate([base, { 'src/patch.ts': null }])).toEqual([expected]);
});

test.each([
  ['CLAUDE.md', 'error'],
  ['.claude/skills/fire/SKILL.md', 'warning'],
])('a new %s that names a function which went earlier gets the grade %s', async (path, grade) => {
  expect(await gate([CODE, RENAMED, { [path]: 'Call `fireKiln()` last.\n' }])).toEqual([`${grade} fireKiln`]);
});

test('a link that already led nowhere is not blamed on the loss of a namesake', async () => {
  expect(await gate([{ ...CODE, ...doc('See [the wheel](lib/../wheel.ts).') }, NO_WHEEL])).toEqual([]);
});
