import { expect, test } from 'vitest';
import { staleSymbol } from '../../../src/claims/checks/stale-symbol.ts';
import { type Commit, gradesOf } from '../../support/claims.ts';

const fence = (language: string, ...lines: string[]) => [`\`\`\`${language}`, ...lines, '```'].join('\n');
/** One file, as each commit leaves it. */
const file = (path: string, ...versions: (string | null)[]): Commit[] =>
  versions.map((text) => ({ [path]: text && `${text}\n` }));
const beside = (files: Commit, [first, ...later]: Commit[]): Commit[] => [{ ...files, ...first }, ...later];
const page = (name: string, body = 'Sift the flour.') => `---\nname: ${name}\ndescription: Bakes\n---\n${body}\n`;

const OVEN = file('oven.py', 'def heat_oven(degrees):\n    return degrees', 'pass');
const TOOLS = file(
  'a.py',
  'import yeast\ndef mix_dough(): yeast.wake_up(); yeast.feed_once()\ndef fold_dough(): pass\nclass Peel:\n  restTime = 1',
);
const SLICER = file('a.py', 'def slice_loaf(loaf): pass', 'def slice_loaf(loaf, n): pass');
const MILL = { 'wind_mill/pyproject.toml': '[project]\n', 'wind_mill/stone.py': 'def grind_rye(): pass\n' };
const NO_MILL = { 'wind_mill/pyproject.toml': null, 'wind_mill/stone.py': null };
const getenv = (...names: string[]) => names.map((name) => `x = os.getenv("${name}")`).join('\n');
const list = (...names: string[]) => names.map((name) => `- \`${name}\``).join('\n');

// biome-ignore format: it is a table
const ROWS: [string, Commit[], string, string[]][] = [
  ['a function', OVEN, 'Call `heat_oven()`.', ['error heat_oven']],
  ['a private method', file('oven.js', 'class Oven {\n  #heatUp (degrees) {\n  }\n}', 'class Oven {}'), 'See `#heatUp()`, and ask in `#heatUp`.', ['error heatUp']],
  ['a line in which only another name was replaced since', [...OVEN, { 'CLAUDE.md': 'Call `heat_oven()` from [`b.py`](b.py).\n' }], 'Call `heat_oven()` from [`a.py`](a.py).', ['error heat_oven']],
  ['a line whose words were changed since', [...OVEN, { 'CLAUDE.md': 'Call `heat_oven()` in `b.py`.\n' }], 'Call `heat_oven()` from `a.py`.', ['warning heat_oven']],
  ['a function that moved, and went later', [...OVEN.slice(0, 1), { 'oven.py': 'pass\n', 'heat.py': 'def heat_oven():\n    pass\n' }, { 'heat.py': null }], 'Call `heat_oven()`.', ['error heat_oven']],
  ['a function that lingers in comments, a docstring and the string of a test', [...OVEN, { 'a.py': 'def f():\n    """Like heat_oven."""\n    g()  # not heat_oven\n', 'tests/test_a.py': 'assert "heat_oven" not in names\n' }], 'Call `heat_oven()`.', ['error heat_oven']],
  ['a function that only a mock still has', [...OVEN, { 'tests/test_a.py': 'oven.heat_oven = Mock()\n' }], 'Call `heat_oven()`.', ['error heat_oven']],
  ['a function that moved into the tests', [...OVEN, { 'tests/test_a.py': 'def heat_oven(): pass\n' }], 'Call `heat_oven()`.', []],
  ['a line that was rewritten along with the removal', [...OVEN.slice(0, 1), { 'oven.py': null, 'CLAUDE.md': 'The timer does the work of `heat_oven()`.\n' }], 'Call `heat_oven()`.', ['info heat_oven']],
  ['a line that was edited later', [...OVEN, { 'CLAUDE.md': 'Then call `heat_oven()`.\n' }], 'Call `heat_oven()`.', ['warning heat_oven']],
  ['a decorator whose word is now a local variable', file('a.py', 'def glazed(f): pass', 'for glazed in buns: print(glazed)'), 'Mark it `@glazed`.', ['warning glazed']],
  ['a line that was written after the function went', [...OVEN, { 'CLAUDE.md': 'Call `heat_oven()`.\n' }], 'Bake.', ['info heat_oven']],
  ['a function of a library that is no longer used', file('a.py', 'x = lib.heat_oven(1)', 'pass'), 'Call `heat_oven()`.', ['info heat_oven']],
  ['a plain rename', file('a.rs', 'fn knead_dough(n: u8) {\n  fold(n);\n}', 'fn work(n: u8) {\n  fold(n);\n}'), 'Call `knead_dough`.', ['error knead_dough -> work (review)']],
  ['another function in its place', file('a.rs', 'fn knead_dough() {\n  fold();\n}', 'fn cut_dough() {\n  slice();\n}'), 'Call `knead_dough`.', ['error knead_dough']],
  ['a field', file('a.ts', 'interface Loaf {\n  crustColour: string;\n}', 'interface Loaf {}'), 'Read `loaf.crustColour`.', ['warning crustColour']],
  ['a class in bold', file('a.kt', 'class ProofingBox {}', ''), '- **ProofingBox** keeps it warm.', ['error ProofingBox']],
  ['a product in bold', file('a.kt', 'val db = "CouchBase"', ''), '- **CouchBase** stores it.', []],
  ['a host’s own subagent', file('a.go', 'func Explore() {}', ''), 'Start an `Explore` agent.', []],
  ['the page of a skill', beside({ '.claude/skills/bake/SKILL.md': page('bake', 'See [more](more.md).'), '.claude/skills/bake/more.md': 'Call `heat_oven()`.\n' }, OVEN), 'Bake.', ['error heat_oven']],

  ['a made-up name in a list of the project’s own', TOOLS, list('mix_dough', 'fold_dough', 'toss_dough'), ['warning toss_dough']],
  ['a made-up name in an enumeration', TOOLS, 'Use `mix_dough()`, `toss_dough()` or `fold_dough()`.', ['warning toss_dough']],
  ['a name among those of a library', TOOLS, list('wake_up', 'feed_once', 'go_to_sleep'), []],
  ['a name among calls with a block', file('a.kt', 'BunRow(a) {\n}\nBunColumn(b) {\n}'), list('BunRow', 'BunColumn', 'BunGrid'), []],
  ['a name that only describes an item', TOOLS, `${list('mix_dough', 'fold_dough')}\n- Like \`toss_dough\` elsewhere`, []],
  ['a name that the code spells otherwise', TOOLS, list('mix_dough', 'fold_dough', 'rest_time'), []],

  ['a type that a sample shows', file('a.swift', 'final class OvenState {}', ''), fence('swift', 'final class OvenState {', '}'), ['warning OvenState']],
  ['the owner of a member in a sample', file('a.py', 'oven_settings = load()', ''), fence('python', 'print(oven_settings.heat)'), ['warning oven_settings']],
  ['a call in a sample', OVEN, fence('python', 'oven.heat_oven(200)', 'made_up(1)'), ['warning heat_oven']],
  ['a sample that declares the name', OVEN, fence('python', 'def heat_oven(): ...', 'heat_oven()'), []],
  ['an import of a name that moved', [...file('shop/oven.py', 'def heat(): pass'), { 'shop/oven.py': '\n', 'shop/b.py': 'def heat(): pass\n' }], fence('python', 'from shop.oven import heat'), ['error shop.oven']],
  ['an import from the wrong module, and a made-up one', [{ 'shop/oven.py': '\n', 'shop/b.py': 'def heat(): pass\n' }], fence('python', 'from shop.oven import heat, my_thing'), ['warning heat']],
  ['an import from a module that hands all on', file('src/oven.ts', 'export const heat = 1;', 'export * from "./b";'), fence('ts', 'import { heat } from "@/oven";'), []],
  ['a head that lacks a new parameter', file('a.rs', 'pub fn slice_loaf(loaf: &str) {}', 'pub fn slice_loaf(loaf: &str, mut by: Map<A, B>) {}'), fence('rust', 'fn slice_loaf(loaf: &str)'), ['warning slice_loaf']],
  ['a head that lacks only a new optional parameter', file('a.py', 'def slice_loaf(loaf): pass', 'def slice_loaf(loaf, n=2): pass'), fence('python', 'def slice_loaf(loaf):'), []],
  ['a head whose types changed', file('a.py', 'def slice_loaf(loaf, n=1): pass', 'def slice_loaf(\n  loaf: dict[str, int],  # a, b\n  n: int = 2,\n): pass'), fence('python', 'def slice_loaf(loaf, n=1):'), []],
  ['a head that always was shorter', file('a.py', 'def slice_loaf(loaf, n): pass', 'def slice_loaf(loaf, n, m): pass'), fence('python', 'def slice_loaf(loaf):'), []],
  ['a plain name that a rule forbids', file('a.py', 'def rise(): pass', 'x = 1'), 'Do not write `rise()` methods.', ['info rise']],
  ['the head of a method in Go', file('a.go', 'func (o *Oven) BakeLoaf(loaf Loaf) {}', 'func (o *Oven) BakeLoaf(ctx Context, loaf Loaf) {}'), fence('go', 'func (o *Oven) BakeLoaf(loaf Loaf)'), ['warning BakeLoaf']],
  ['a parameter', file('a.py', 'def slice_loaf(loaf, width=1): pass', 'def slice_loaf(loaf): pass'), 'Call `slice_loaf(loaf, width)`.', ['warning width']],

  ['a bare call in a sample', OVEN, fence('python', 'heat_oven(200)'), ['info heat_oven']],
  ['a bare call under the name of its file', OVEN, `## From oven.py\n\n${fence('python', 'heat_oven(200)')}`, ['warning heat_oven']],
  ['a bare call of what the sample imports', OVEN, fence('python', 'from bakery import heat_oven', 'heat_oven(200)'), ['warning heat_oven']],
  ['a head with a body of its own', SLICER, fence('python', 'def slice_loaf(loaf):', '    return cut(loaf)'), ['info slice_loaf']],
  ['a head with only dots for a body', SLICER, fence('python', 'def slice_loaf(loaf):', '    ...'), ['warning slice_loaf']],

  ['a package that went to a repository of its own', [MILL, { ...NO_MILL, 'README.md': 'See https://github.com/acme/wind-mill\n' }], 'Call `grind_rye()`.', ['info grind_rye']],
  ['a package that went while the text was gone over', [MILL, { ...NO_MILL, 'CLAUDE.md': 'Install the mill.\n\nCall `grind_rye()`.\n' }], 'Call `grind_rye()`.', ['info grind_rye']],
  ['a package that was just deleted', [MILL, NO_MILL], 'Call `grind_rye()`.', ['error grind_rye']],
  ['fields that a library’s type now has', beside({ 'b.go': 'print(x.BakedAt)\n' }, file('a.go', '\tBakedAt int `json:"baked_at"`\n\tSoldAt int `json:"sold_at"`', null)), 'It has `baked_at` and `sold_at`.', ['info baked_at', 'info sold_at']],
  ['a tag that changed on a field that stays', file('a.go', '\tBakedAt int `json:"baked_at"`', '\tBakedAt int `json:"baked"`'), 'It has `baked_at`.', ['warning baked_at -> baked (review)']],
  ['a field on a line that was edited later', [...file('a.ts', 'interface Loaf {\n  crustColour: string;\n}', ''), { 'CLAUDE.md': 'Then read `crustColour`.\n' }], 'Read `crustColour`.', ['info crustColour']],
  ['a string as an example', file('a.kt', 'val name = "weigh_sack"', ''), 'A server has tools, such as `weigh_sack`.', ['info weigh_sack']],
  ['a variable of the text’s own', file('a.py', 'IS_WARM = True', ''), 'In summer `IS_WARM=1`, or else `IS_WARM=0`.', ['info IS_WARM', 'info IS_WARM']],
  ['a constant with its value', file('a.py', 'MOST_BUNS = 3', ''), 'Mind `MOST_BUNS=3`.', ['error MOST_BUNS']],
  ['a helper of a script that the text does not name', file('scripts/tidy.py', 'def sweep_floor(): pass', null), 'Call `sweep_floor()`.', ['info sweep_floor']],
  ['a helper of a script that the text names', file('scripts/tidy.py', 'def sweep_floor(): pass', 'pass'), 'Call `sweep_floor()` of tidy.py.', ['error sweep_floor']],
  ['a made-up name in a skill', beside({ '.claude/skills/bake/SKILL.md': page('bake', list('mix_dough', 'fold_dough', 'toss_dough')) }, TOOLS), 'Bake.', ['info toss_dough']],
  ['a made-up type in a skill', beside({ '.claude/skills/bake/SKILL.md': page('bake', list('RyeLoaf', 'OatLoaf', 'NutLoaf')) }, file('a.py', 'class RyeLoaf: pass\nclass OatLoaf: pass')), 'Bake.', ['warning NutLoaf']],
  ['a key of a tool’s hidden file', file('.mill.toml', '[wind]\nmax = 1', '[water]\nmax = 2'), 'Set `wind.max` in `.mill.toml`.', ['info wind.max']],
  ['a command that a plugin still ships', beside({ '.claude-plugin/plugin.json': '{ "author": { "name": "x" }, "name": "mill" }', 'commands/grind.md': page('x') }, file('.gemini/commands/mill/grind.toml', 'prompt = "x"', null)), 'Run /mill:grind.', []],
  ['a command that no plugin ships', file('.gemini/commands/mill/grind.toml', 'prompt = "x"', null), 'Run /mill:grind.', ['warning mill:grind']],
  ['a skill’s old name beside its new one', [{ '.claude/skills/old-rye/SKILL.md': page('x') }, { '.claude/skills/old-rye/SKILL.md': null, '.claude/skills/new-rye/SKILL.md': page('x') }], 'As the name of a skill, `new-rye` beats `old-rye`.', ['info old-rye -> new-rye']],

  ['a variable', file('a.py', getenv('MILL_STONE_SIZE'), 'stone_size = 1'), 'Set `MILL_STONE_SIZE`.', ['warning MILL_STONE_SIZE']],
  ['a variable that is now built from a prefix', file('a.go', 'os.Getenv("MILL_STONE_SIZE")', 'v.SetEnvPrefix("mill")\nv.Get("stone-size")'), 'Set `MILL_STONE_SIZE`.', []],
  ['a variable that nothing ever read', file('a.py', getenv('MILL_A', 'MILL_B', 'MILL_C')), list('MILL_A', 'MILL_B', 'MILL_C', 'MILL_D', 'PIP_INDEX'), ['warning MILL_D']],
  ['a variable that only the settings have', beside({ 'compose.yml': 'x: $MILL_D\n' }, file('a.py', getenv('MILL_A', 'MILL_B', 'MILL_C'))), list('MILL_A', 'MILL_B', 'MILL_C', 'MILL_D'), []],
  ['a flag whose word is now a value', file('a.py', 'p.add_argument("--rye")', 'if grain == "rye": pass'), 'Pass `--rye`.', ['warning --rye']],
  ['a flag that is now made of a parameter', file('a.py', 'p.add_argument("--whole-grain")', 'def main(whole_grain: bool): pass'), 'Pass `--whole-grain`.', []],

  ['a struct tag', file('a.go', '\tSize int `yaml:"sack_size"`', '\tSize int'), 'Set `sack_size`.', ['warning sack_size']],
  ['a dotted key', file('mill.toml', '[wind]\nmax = 1\n[water]\nmax = 2', '[water]\nmax = 2'), 'Set `wind.max` and `water.max` in `mill.toml`.', ['warning wind.max']],
  ['a tool', file('a.ts', 'server.tool("weigh_sack", f);', ''), 'Use mcp__mill__weigh_sack, then mcp__web__open_page.', ['warning weigh_sack']],
  ['another server’s tool that the code no longer calls', file('a.py', 'web.call_tool("open_page")', ''), 'Use mcp__web__open_page.', []],
  ['a route', file('a.js', 'app.get("/v1/sacks/:id", f);', 'app.get("/v2/sacks/:id", g);\nx();'), 'Ask `GET /v1/sacks/{id}`.', ['warning /v1/sacks']],
  ['a route that is now put together', file('a.js', 'app.get("/v1/sacks", f);', 'v1.get("/sacks", f);'), 'Ask `GET /v1/sacks`.', []],
  ['a string that is now put together', file('a.js', 'const key = "MillStoneSize";', 'const prefix = "Mill";\nuse(prefix + "StoneSize");'), 'It is kept as `MillStoneSize`.', ['info MillStoneSize']],
  ['a word that was only a string', file('a.kt', 'val name = "weigh_sack"', ''), 'Send `weigh_sack`.', ['info weigh_sack']],
  ['a string with a new name', file('a.kt', 'val name = "weigh_sack"', 'val name = "weigh_bag"'), 'Send `weigh_sack`.', ['warning weigh_sack -> weigh_bag (review)']],
  ['a struct tag whose whole file went', file('a.go', '\tSize int `yaml:"sack_size"`', null), 'Set `sack_size`.', ['info sack_size']],
  ['a message', file('a.js', 'fail("The hopper is empty");', 'stop();'), 'It says `The hopper is empty`.', ['warning The hopper is empty']],
  ['a table', file('db/a.sql', 'CREATE TABLE flour_sacks (id int);', ''), 'Rows go to `flour_sacks`.', ['warning flour_sacks']],
  ['a key in a sample', file('a.go', '\tSize int `yaml:"sack_size"`', ''), fence('yaml', 'sack_size: 2', 'run_on: x'), ['warning sack_size']],
  ['a string that was only in a list', file('a.py', 'ALLOWED = ["goToLine", "x"]', ''), 'Use `goToLine`.', ['info goToLine']],
  ['a command that moved into a folder', [{ '.claude/commands/grind.md': page('x') }, { '.claude/commands/grind.md': null, '.claude/commands/mill/grind.md': page('x') }], 'Run /grind.', ['warning grind -> mill:grind']],
  ['the name of a workflow', file('flows/a.yaml', 'name: night-grind', null), 'Start `night-grind`.', ['warning night-grind']],
];

test.each(ROWS)('%s', async (_, history, text, expected) => {
  expect(await gradesOf(staleSymbol, history, text)).toEqual(expected);
});
