import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Files, repository, source } from '../../support/project.ts';
import { writeHome } from '../../support/skills.ts';

const FILES = ['AGENTS.md', 'CLAUDE.md', 'apps/(shop)/AGENTS.md', 'apps/web/AGENTS.md', 'apps/web/CLAUDE.md'];
const MENTION = 'The entry is `src/old/a.ts`.\n';

function projectWith(files: Files) {
  const project = repository({ 'src/old/a.ts': source('a'), 'src/old/b.ts': source('b'), 'src/c.ts': source('c') });
  project.commit('Add instructions', { 'CLAUDE.md': MENTION });
  project.move('src/old', 'src/new');
  return project.write(files);
}

const policy = (settings: object) => ({ 'harness-gc.json': JSON.stringify(settings) });
const STALE = 'CLAUDE.md:1 error stale-path src/old/a.ts -> src/new/a.ts (safe)';

describe('ignore', () => {
  test.each<[unknown[], string[]]>([
    [[], []],
    [['apps'], FILES.slice(2)],
    [['web/'], FILES.slice(3)],
    [['./apps/web'], FILES.slice(3)],
    [['CLAUDE.md'], ['CLAUDE.md', 'apps/web/CLAUDE.md']],
    [['/CLAUDE.md'], ['CLAUDE.md']],
    [['CLAUDE.md/', 'app', 'web/CLAUDE.md'], []],
    [['apps/*/AGENTS.md'], FILES.slice(2, 4)],
    [['apps/(shop)/*.md'], ['apps/(shop)/AGENTS.md']],
    [['apps/**', '!apps/web/CLAUDE.md'], FILES.slice(2, 4)],
    [[{ file: 'apps', check: 'stale-path' }], FILES.slice(2)],
    [[{ file: 'apps', check: 'stale-link' }], []],
    [[{ subject: 'src/old/a.ts', file: '/AGENTS.md' }], ['AGENTS.md']],
    [[{ subject: 'src/*.ts' }], FILES],
    [[{ subject: 'src/old/' }], FILES],
    [[{ subject: 'src/old/a' }, { subject: 'src/*', check: 'stale-link' }], []],
  ])('%j', (ignore, silenced) => {
    const files = Object.fromEntries(FILES.map((file) => [file, MENTION]));
    const { findings } = projectWith({ ...files, ...policy({ ignore }) }).json('check', '--only', 'stale-path');
    expect(findings.map(({ file }) => file)).toEqual(FILES.filter((file) => !silenced.includes(file)));
  });
});

test('severity changes the finding and the exit code', () => {
  const project = projectWith(policy({ severity: { 'stale-path': 'warning' } }));
  expect(project.findings()).toEqual([STALE.replace('error', 'warning')]);
  expect(project.run().status).toBe(0);
  expect(
    project.write(policy({ severity: { 'stale-path': 'off' } })).findings('--all', '--only', 'documentation'),
  ).toEqual([]);
});

test('a file over the limit is named, and the run does not pass', () => {
  const { exit, problems } = projectWith(policy({ limits: { maxFileBytes: 10 } })).json('check');
  expect({ exit, files: problems.map(({ file }) => file) }).toEqual({ exit: 2, files: ['CLAUDE.md'] });
});

const COMMENTED = '// ours\r\n{ "$schema": "x", "version": 1, /* café */ "ignore": ["CLAUDE.md",], }\r\n';

test.each<[string, Files]>([
  ['UTF-8 with a mark', { 'harness-gc.json': `\ufeff${COMMENTED}` }],
  ['UTF-16', { 'harness-gc.json': Buffer.from(`\ufeff${COMMENTED}`, 'utf16le') }],
  ['Latin-1', { 'harness-gc.json': Buffer.from(COMMENTED, 'latin1') }],
  ['a link', { 'config/gc.json': COMMENTED, 'harness-gc.json': { link: 'config/gc.json' } }],
])('is read with comments and trailing commas from %s', (_, files) => {
  expect(projectWith(files).findings()).toEqual([]);
});

describe('a file that cannot be understood stops a fix', () => {
  const json = expect.stringContaining('Correct the JSON.');
  const replace = 'Replace it with a JSON file, or delete it.';

  test.each<[Files[string], string, unknown]>([
    ['', ':1:1: the file is empty.', 'Write {} for the defaults, or delete the file.'],
    ['{\n  "ignore": ["a",\n', ':3:1: the file ends too early.', json],
    ['ignore: [a]', ':1:1: this is not JSON.', json],
    ['{}\n{}', ':2:1: there is text after the end of the settings.', json],
    ['['.repeat(100_000), ':1:101: this is nested more than 100 levels deep.', expect.any(String)],
    ['{"ignore": [], "ignore": []}', ':1:16: "ignore" is set twice.', 'Merge the two.'],
    ['[]', ':1:1: the file has a wrong value.', 'It must be an object, such as {"ignore": ["vendor/"]}.'],
    ['{\n  "ignores": []\n}', ':2:3: unknown key "ignores".', 'Did you mean "ignore"?'],
    ['{"budget": {"startToken": 9}}', ':1:13: unknown key "startToken".', 'Did you mean "startTokens"?'],
    [
      '{"limits": {"size": 1}}',
      ':1:13: unknown key "size".',
      'Choose from: maxFileBytes, historyBytes, networkSeconds, commandSeconds, commandOutputBytes.',
    ],
    ['{"ignore": [{"files": "a"}]}', ':1:14: unknown key "files".', 'Did you mean "file"?'],
    ['{"ignore": [{"check": "stale-paths"}]}', ':1:23: unknown check "stale-paths".', 'Did you mean "stale-path"?'],
    ['{"severity": {"stalepath": "off"}}', ':1:15: unknown check "stalepath".', 'Did you mean "stale-path"?'],
    ['{"severity": {"stale-path": "warn"}}', ':1:29: unknown severity "warn".', 'Did you mean "warning"?'],
    ['{"ignore": "a"}', ':1:12: "ignore" has a wrong value.', 'It must be a list, such as ["vendor/"].'],
    ['{"ignore": [""]}', ':1:13: "ignore[0]" has a wrong value.', 'It must be a pattern of 1 to 1000 characters.'],
    [
      '{"ignore": [{}]}',
      ':1:13: "ignore[0]" has a wrong value.',
      'It must be an object with "file", "subject" or "check".',
    ],
    [
      '{"limits": {"maxFileBytes": 0}}',
      ':1:29: "limits.maxFileBytes" has a wrong value.',
      'It must be a whole number from 1 to 524288000.',
    ],
    [
      '{"version": 2, "rules": 1}',
      ':1:13: version 2 is newer than this harness-gc, which reads version 1.',
      'Update harness-gc.',
    ],
    [new Uint8Array(64), ' is a binary file, not text.', replace],
    [{ link: 'gone.json' }, ' is a link that leads nowhere.', replace],
    [{ link: '../elsewhere.json' }, " lies outside the project's own files.", replace],
    [{ link: 'src' }, ' is a folder.', replace],
  ])('%#', (content, fault, hint) => {
    const project = projectWith({ 'harness-gc.json': content });
    expect(project.json('fix', '--execute')).toEqual({
      exit: 2,
      stderr: '',
      version: 1,
      error: { code: 'invalid-policy', message: `harness-gc.json${fault}`, hint },
    });
    expect(project.read('CLAUDE.md')).toBe(MENTION);
  });

  test('wherever it was cut off', () => {
    const project = projectWith({});
    const whole = JSON.stringify({ ignore: ['CLAUDE.md', { subject: 'a' }], limits: { maxFileBytes: 1000 } }, null, 1);
    fc.assert(
      fc.property(fc.nat(whole.length - 1), (length) => {
        const { exit, error } = project.write({ 'harness-gc.json': whole.slice(0, length) }).json('check');
        expect({ exit, code: error.code }).toEqual({ exit: 2, code: 'invalid-policy' });
      }),
      { seed: 1, numRuns: 8 },
    );
  });
});

test.each([
  ['{"transcripts": {"cluade": {"maxAgeDays": 3}}}', 'Did you mean "claude"?'],
  ['{"transcripts": {"codex": {"maxAgeDay": 3}}}', 'Did you mean "maxAgeDays"?'],
  ['{"unattend": []}', 'Did you mean "unattended"?'],
])("an unknown key in the user's policy %s is answered with the keys of its own object", (text, hint) => {
  const project = repository({ 'CLAUDE.md': 'Be brief.\n' });
  writeHome(project, { '.config/harness-gc.json': text });
  expect(project.json('check', '--user').error.hint).toBe(hint);
});
