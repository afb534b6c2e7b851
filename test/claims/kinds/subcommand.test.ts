import { expect, test } from 'vitest';
import { staleSymbol } from '../../../src/claims/checks/stale-symbol.ts';
import { type Commit, gradesOf } from '../../support/claims.ts';

const PROGRAM = { 'package.json': JSON.stringify({ bin: { farm: 'x' } }) };

// biome-ignore format: it is a table
test.each<[string, string, (name: string) => string]>([
  ['farm', 'src/cli.ts', (name) => `program.command('${name} <id>');\n`],
  ['farm', 'farm/cli.py', (name) => `app.add_typer(jobs, name="${name}")\n`],
  ['farm', 'cmd/farm/root.go', (name) => `var c = &cobra.Command{\n\tUse: "${name}",\n}\n`],
  ['farm', 'cmd/farm/app.go', (name) => `var c = &cli.Command{\n\tName: "${name}",\n}\n`],
  ['farm', 'src/cli.rs', (name) => `#[derive(Subcommand)]\n// Of {all} jobs.\n#[allow(dead_code)]\npub enum C {\n    ${name[0].toUpperCase()}${name.slice(1)},\n}\n`],
  ['farm', 'lib/cli.rb', (name) => `class CLI < Thor\n  desc "${name} ID", "Do it"\nend\n`],
  ['farm', 'cli/Job.java', (name) => `@Command(name = "${name}")\nclass Job {}\n`],
  ['node cli.js', 'cli.js', (name) => `program.command('${name}');\n`],
  ['cargo xtask', 'xtask/src/main.rs', (name) => `match env::args().nth(1).as_deref() {\n    Some("${name}") => go(),\n}\n`],
])('`%s` lost a subcommand of %s', async (program, path, declare) => {
  const text = ['reap', 'sow', 'never'].map((name) => `Run \`${program} ${name}\`.`).join('\n\n');
  const history = [{ ...PROGRAM, [path]: declare('reap') }, { [path]: declare('sow') }];
  expect(await gradesOf(staleSymbol, history, text)).toEqual(['error reap']);
});

const typer = (receiver: string, name: string) => `@${receiver}.command()\ndef ${name}():\n    pass\n`;
const FIELD = `app.add_typer(field_app, name="field")\n${typer('field_app', 'show')}`;
const START = { ...PROGRAM, 'cli/jobs.py': typer('app', 'reap'), 'cli/app.py': `${FIELD}quiet_commands = {"reap"}\n` };
const crowd = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`cli/a${at}.py`, typer('app', `a${at}`)]));

// biome-ignore format: it is a table
test.each<[string, string, Commit[], string[]]>([
  ['went, and its word lingers', 'farm reap', [START, { 'cli/jobs.py': null }], ['error reap']],
  ['went, and a list still names it', 'farm reap', [START, { 'cli/jobs.py': 'slow_commands = ["field", "reap"]' }], ['error reap']],
  ['moved into a group', 'farm reap', [START, { 'cli/jobs.py': typer('field_app', 'reap') }], ['error reap']],
  ['is in that group', 'farm field reap', [START, { 'cli/jobs.py': typer('field_app', 'reap') }], []],
  ['stood in one of many files', 'farm reap', [{ ...START, ...crowd }, { 'cli/jobs.py': null }], ['error reap']],
  ['got many options', 'farm reap', [START, { 'cli/jobs.py': `@app.command()\n${'@option("-x")\n'.repeat(30)}def reap(x):\n` }], []],
  ['got a decorator that we do not know', 'farm reap', [START, { 'cli/jobs.py': '@job\ndef reap():\n    pass\n' }], []],
  ['became an alias', 'farm reap', [START, { 'cli/jobs.py': '@app.command("cut", aliases=[\n  "reap",\n])\n' }], []],
  ['went into a table', 'farm reap', [START, { 'cli/jobs.py': 'JOBS = {\n  "reap": cut,\n}\n' }], []],
  ['moved to a file of another name', 'farm reap', [START, { 'cli/jobs.py': null, 'lib/a/jobs.py': typer('app', 'reap') }], []],
  ['is only an argument here', 'farm field show reap', [START, { 'cli/jobs.py': null }], []],
])('a subcommand that %s', async (_, command, history, expected) => {
  expect(await gradesOf(staleSymbol, history, `Run \`${command}\`.`)).toEqual(expected);
});

test('a subcommand that moved to another group is gone, though its word is now a key', async () => {
  const moved = { 'cli/app.py': `${FIELD}row = {"sow": 1}\n`, 'cli/barn.py': typer('barn_app', 'sow') };
  const history = [{ ...PROGRAM, 'cli/app.py': FIELD + typer('field_app', 'sow') }, moved];
  expect(await gradesOf(staleSymbol, history, 'Run `farm field sow`.')).toEqual(['error sow']);
});
