// Text that looks stale and means something else, each beside the same text where it is stale.

import { expect, test } from 'vitest';
import { CHECKS } from '../../src/doors/checks.ts';
import { findingJson } from '../../src/report/json.ts';
import { type Commit, findingsAfter, gradesOf } from '../support/claims.ts';
import { oneHook, ROOT, runs } from '../support/hooks.ts';
import { json } from '../support/project.ts';

const checkNamed = (id: string) => CHECKS.find((check) => check.id === id);
const skill = (body: string) => `---\nname: glaze\ndescription: Glazes pots\n---\n\n${body}\n`;
const copies = (homes: string[], body: (home: string) => string, page?: string): Commit =>
  Object.fromEntries(
    homes.flatMap((home) => [
      [`${home}/skills/glaze/SKILL.md`, skill(body(home))],
      ...(page ? [[`${home}/skills/glaze/steps.md`, page]] : []),
    ]),
  );
const FEW = ['.agents', '.gemini'];
const MANY = [...FEW, '.claude', '.cursor', '.github', '.opencode', '.windsurf'];
const PLUGIN = { 'kit/.claude-plugin/plugin.json': json({ name: 'kit' }) };
const KILN = { 'web/kiln.ts': 'export const heat = 900;\n', 'web/shelf.ts': 'export const rows = 3;\n' };
const SHARED = 'Dip the pot.\n\nLet it dry.\n\nWipe the foot.\n\nStack it on the shelf.\n\nFire it';

test.each([
  ['two hosts', FEW, {}, ['error'], ['warning']],
  ['seven hosts', MANY, {}, ['info'], []],
  ['two hosts and a plugin', [...FEW, 'kit'], PLUGIN, ['error'], ['warning']],
  ['three hosts and a plugin', [...FEW, '.claude', 'kit'], PLUGIN, ['info'], []],
])('a skill with copies for %s', async (_, homes, rest, ofPath, ofCopies) => {
  const start = copies(homes, () => `Follow [the steps](steps.md).\n\n${SHARED}.`, '- `web/kiln.ts`: the heat\n');
  const history = [
    { ...KILN, ...rest, ...start, 'AGENTS.md': '# Pots\n\nThrow them thin.\n', 'CLAUDE.md': '@AGENTS.md\n' },
    { 'web/kiln.ts': null, ...copies(['.gemini'], () => `Follow [the steps](steps.md).\n\n${SHARED} twice.`) },
  ];
  const severities = async (id: string, about = /./) => {
    const found = (await findingsAfter(checkNamed(id), history)).filter(({ message }) => about.test(message));
    return [...new Set(found.map(({ severity }) => severity))];
  };
  expect(await severities('stale-path')).toEqual(ofPath);
  expect(await severities('invalid-skill', /shadowed/)).toEqual(ofCopies);
  expect(await severities('drifted-copy')).toEqual(ofCopies);
  expect(await severities('host-gap', /Gemini/)).toEqual(ofCopies);
});

const code = (name: string) => [1, 2, 3, 4, 5, 6].map((n) => `export const ${name}${n} = '${name} ${n}';\n`).join('');
const entries = (heading: string, ...names: string[]) =>
  `## ${heading}\n\n${names.map((name) => `- \`${name}\`: a part`).join('\n')}`;
const NAMES = ['mix.ts', 'wedge.ts', 'trim.ts', 'fire.ts', 'sand.ts'];
const filesIn = (folder: string) => Object.fromEntries(NAMES.map((name) => [folder + name, code(name.slice(0, -3))]));
const movedTo = (path: string) => [filesIn('clay/'), { 'clay/sand.ts': null, [path]: code('sand') }];
const LEFT_ROOT = [filesIn(''), { 'sand.ts': null }];
const OUTPUT = { 'site/a/a.md': 'a', 'site/b/b.md': 'b', 'site/c/c.md': 'c', 'site/built/d.md': 'd' };
const TYPES = [{ 'a.ts': 'export class GlazeEvent {}\nexport class Pot {}\n' }, { 'a.ts': 'export class Pot {}\n' }];
const RULE = '.claude/rules/kiln.md';
const rule = (body: string) => ({ [RULE]: `---\npaths: web/kiln.ts\n---\n\n${body}\n` });
const FLAT = { '.claude/skills/glaze.md': skill('Dip.') };
const BULLETS = '- Records the heat of every single firing\n';

// biome-ignore format: one row to a line
test.each<[string, string, Commit[], string[]]>([
  ['stale-path', entries('Files', ...NAMES), LEFT_ROOT, ['warning sand.ts']],
  ['stale-path', entries('.trees/trial/', ...NAMES), LEFT_ROOT, []],
  ['stale-path', entries('`clay/`', ...NAMES), movedTo('clay/polish.ts'), ['error sand.ts -> polish.ts (safe)']],
  ['stale-path', entries('`clay/`', ...NAMES), movedTo('tools/polish.ts'), ['error sand.ts -> tools/polish.ts']],
  ['stale-path', entries('`clay/`', ...NAMES, 'polish.ts'), movedTo('clay/polish.ts'), ['error sand.ts -> polish.ts']],
  ['stale-path', entries('`site/`', 'a/', 'b/', 'c/', 'built/'), [OUTPUT, { 'site/built/d.md': null }], ['warning built/']],
  ['stale-path', entries('`site/`', 'a/', 'b/', 'c/', 'built/'), [OUTPUT, { 'site/built/d.md': null, '.gitignore': 'site/built/*\n' }], []],
  ['stale-path', 'Steps are in `web/step-v2-1.ts`, beside `web/kiln.ts`.', [KILN], ['warning web/step-v2-1.ts']],
  ['stale-path', 'Steps are in `web/step-vN-1.ts`, beside `web/kiln.ts`.', [KILN], []],
  ['stale-symbol', 'Each dip sends a `GlazeEvent`.', TYPES, ['error GlazeEvent']],
  ['stale-symbol', 'Events end in `Event` (e.g. `GlazeEvent`).', TYPES, ['info GlazeEvent']],
  ['stale-symbol', 'Each dip sends an event (e.g. `GlazeEvent`).', TYPES, ['warning GlazeEvent']],
  ['dead-glob', 'Pots.', [{ ...KILN, ...rule('Heat slowly.') }, { 'web/kiln.ts': null }], ['error web/kiln.ts']],
  ['dead-glob', 'Pots.', [{ ...KILN, ...rule('Heat slowly.') }, { 'web/kiln.ts': null }, rule('For later.')], ['warning web/kiln.ts']],
  ['invalid-skill', 'Pots.', [FLAT], ['warning glaze.md (review)']],
  ['invalid-skill', 'Pots.', [{ ...FLAT, 'night.sh': 'cat .claude/skills/glaze.md\n' }], ['info glaze.md']],
  ['duplicate-memory', `The gas kiln.\n\nIt does this:\n${BULLETS}\nThe wood kiln.\n\nIt does this:\n${BULLETS}`, [{}], []],
])('%s, case %#', async (id, text, history, expected) => {
  expect(await gradesOf(checkNamed(id), history, text)).toEqual(expected);
});

test("the fix of a hook's field mends every read of it", async () => {
  const script = "import json, sys\ndata = json.load(sys.stdin)\nprint(data.get('input'))\nprint(data.get('input'))\n";
  const settings = oneHook('PreToolUse', runs(`python3 ${ROOT}/a.py`), 'Bash');
  const found = await findingsAfter(checkNamed('broken-hook'), [{ '.claude/settings.json': settings, 'a.py': script }]);
  expect(found.map(findingJson).map(({ edits }) => edits?.map(({ line, text }) => `${line} ${text}`))).toEqual([
    ['3 tool_input', '4 tool_input'],
  ]);
});
