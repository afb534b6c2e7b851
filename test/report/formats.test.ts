import fs from 'node:fs';
import { expect, test } from 'vitest';
import { leaks, samples, token } from '../core/secrets/samples.ts';
import { AFTER, BEFORE, movedFile, NOW } from '../doors/cli/moved.ts';
import { repository, source } from '../support/project.ts';
import { sarifErrors } from './sarif-schema.ts';

const FORMATS = ['text', 'json', 'sarif', 'github', 'markdown'];

test('SARIF is valid, and carries the fingerprint and the fix', () => {
  const { project, commit } = movedFile();
  const { status, stdout } = project.run('--format', 'sarif', '--only', 'stale-path', ...NOW);
  expect({ status, errors: sarifErrors(stdout) }).toEqual({ status: 1, errors: [] });

  const [{ tool, results }] = JSON.parse(stdout).runs;
  const artifactLocation = { uri: 'CLAUDE.md', uriBaseId: '%SRCROOT%' };
  const replacement = { deletedRegion: { byteOffset: 23, byteLength: 12 }, insertedContent: { text: 'src/new/a.ts' } };
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(['stale-path']);
  expect(results).toEqual([
    {
      ruleId: 'stale-path',
      level: 'error',
      message: {
        text: `src/old/a.ts was moved to src/new/a.ts\nrenamed in ${commit.slice(0, 7)} "Split auth", 30 days ago`,
      },
      locations: [
        {
          physicalLocation: { artifactLocation, region: { startLine: 3, startColumn: 15, endLine: 3, endColumn: 27 } },
        },
      ],
      partialFingerprints: {
        primaryLocationLineHash: expect.stringMatching(/^[0-9a-f]+:1$/),
        'findingId/v1': project.json('check').findings[0].id,
      },
      fixes: [
        {
          description: { text: 'Replace src/old/a.ts with src/new/a.ts' },
          artifactChanges: [{ artifactLocation, replacements: [replacement] }],
          properties: { safety: 'safe' },
        },
      ],
    },
  ]);
});

test.each(['utf8', 'utf16le'] as const)('a SARIF fix applied to a file in %s gives what fix gives', (encoding) => {
  const { project } = movedFile();
  const encoded = (text: string) => Buffer.from(`\ufeffÉté\r\n${text}`, encoding);
  const bytes = encoded(BEFORE);
  fs.writeFileSync(project.path('CLAUDE.md'), bytes);
  const [{ fixes }] = JSON.parse(project.run('--only', 'stale-path', '--format', 'sarif').stdout).runs[0].results;
  const [{ deletedRegion, insertedContent }] = fixes[0].artifactChanges[0].replacements;
  const { byteOffset, byteLength } = deletedRegion;
  const inserted = insertedContent.text
    ? Buffer.from(insertedContent.text)
    : Buffer.from(insertedContent.binary, 'base64');
  expect(Buffer.concat([bytes.subarray(0, byteOffset), inserted, bytes.subarray(byteOffset + byteLength)])).toEqual(
    encoded(AFTER),
  );
});

test('an odd file name and commit subject stay text in every format and in the diff', () => {
  const file = '::error::a\n::warning::b \x1b[2J\u202e/CLAUDE.md';
  const project = repository({ [file]: `${BEFORE}::stop-commands::x \x1b[2J\n`, 'src/old/a.ts': source('a') });
  project.move('src/old/a.ts', 'src/new/a.ts', 'Move \x1b]0;title\x07 ##[error]');
  for (const args of [...FORMATS.map((format) => ['--format', format]), ['fix']]) {
    const { stdout } = project.run(...args);
    const lines = stdout.split('\n');
    expect(stdout).toContain('src/new/a.ts');
    expect(lines.join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]|##\[/u);
    expect(lines.filter((line) => /^\s*::(?!\w+ file=[^:,]+,line=3,)/.test(line))).toEqual([]);
  }
  expect(project.json('check').findings.map((finding) => finding.file)).toEqual([file]);
});

test('no output repeats a secret from a file, a file name, a commit or the command line', () => {
  const planted = samples(5);
  const [inName = '', inCommit = '', inFlag = ''] = [6, 7, 8].map(token);
  // Each stands next to a line that changes, so that it is part of the diff.
  const instructions = planted.map(({ text }) => `${text}\n\nThe entry is \`src/old/a.ts\`.\n\n`).join('');
  const project = repository({
    'CLAUDE.md': instructions,
    [`${inName}/AGENTS.md`]: BEFORE,
    'src/old/a.ts': source('a'),
  });
  project.move('src/old/a.ts', 'src/new/a.ts', `Stop using ${inCommit}`);

  const commands = [
    ...FORMATS.map((format) => ['--format', format]),
    ...[
      ['check', inFlag],
      ['--since', inFlag],
      [`--${inFlag}`],
      ['fix'],
      ['fix', '--execute'],
      ['log'],
      ['undo'],
    ].flatMap((args) => [args, [...args, '--json']]),
  ];
  const output = commands.map((args) => Object.values(project.run(...args)).join('\n')).join('\n');
  expect(output).toContain('\n [REDACTED:private-key]\n');
  const secrets = [...planted.map(({ secret }) => secret), inName, inCommit, inFlag];
  expect(secrets.flatMap((secret) => leaks(secret, output))).toEqual([]);
});

test.each(['sarif', 'github', 'markdown'])('%s leaves the machine, so it withholds what may be a secret', (format) => {
  const word = 'q8Zr2Lw9Xc4Vb7Nm1Ks5Jh3Gf6Dp0TyUe';
  const project = repository({ 'CLAUDE.md': `See [it](docs/${word}.md).\n`, [`docs/${word}.md`]: '# It\n' });
  project.commit('Drop it', { [`docs/${word}.md`]: null });
  const { status, stdout } = project.run('--format', format);
  expect([status, stdout.includes('is withheld'), stdout.includes(word)]).toEqual([1, true, false]);
});
