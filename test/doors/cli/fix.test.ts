import fs from 'node:fs';
import { expect, test } from 'vitest';
import { AFTER, BEFORE, movedFile, NOW, withReviewFix } from './moved.ts';

test('without a terminal, fix shows the diff and changes nothing', () => {
  const { project } = movedFile();
  const { status, stdout, stderr } = project.run('fix', ...NOW);
  expect({ status, stderr, content: project.read('CLAUDE.md') }).toEqual({ status: 0, stderr: '', content: BEFORE });
  expect(stdout).toMatchInlineSnapshot(`
    "error[stale-path]: src/old/a.ts was moved to src/new/a.ts
       --> CLAUDE.md:3:15 · id ef78e4ad76d27eda · safe fix
        = renamed in d870be5 "Split auth", 30 days ago

    --- a/CLAUDE.md
    +++ b/CLAUDE.md
    @@ -1,3 +1,3 @@
     # Guide
     
    -The entry is \`src/old/a.ts\`.
    +The entry is \`src/new/a.ts\`.

    Would fix 1 finding in 1 file. Nothing was changed. To apply: harness-gc fix --execute
    "
  `);
});

test('--execute shows the same diff, and says how to take it back', () => {
  const { project } = movedFile();
  const [preview, executed] = [project.run('fix', ...NOW), project.run('fix', '--execute', ...NOW)].map(({ stdout }) =>
    stdout.split('\n'),
  );
  expect(executed?.slice(0, -2)).toEqual(preview?.slice(0, -2));
  expect(executed?.at(-2)).toMatch(/^Fixed 1 finding in 1 file \(run \S+\)\. To take it back: harness-gc undo$/);
  expect(project.read('CLAUDE.md')).toBe(AFTER);
  expect(project.run('fix', '--execute').stdout).toBe(
    'No findings in 1 file · 1 reference checked · 1 info with --all\nNothing to fix.\n',
  );
});

test('JSON adds the plan to what check says', () => {
  const { project } = movedFile();
  const checked = project.json('check');
  const planned = {
    ...checked,
    exit: 0,
    plan: [{ op: 'edit', path: 'CLAUDE.md' }],
    result: { ...checked.result, fixes: [checked.findings[0].id] },
  };
  expect(project.json('fix')).toEqual({ ...planned, executed: false });
  expect(project.json('fix', '--execute')).toEqual({ ...planned, executed: true, runId: expect.any(String) });
});

test('a fix that needs review is left, with the command that picks it', () => {
  const { project, reviewed } = withReviewFix();
  const [, command = ''] = /has a fix to review: harness-gc (.*)/.exec(project.run('fix', '--execute').stdout) ?? [];
  expect([project.read('CLAUDE.md'), project.read('GEMINI.md')]).toEqual([AFTER, reviewed.before]);

  expect(project.run(...command.split(' ')).stdout).toContain(`To apply: harness-gc ${command} --execute\n`);
  project.run(...command.split(' '), '--execute');
  expect(project.read('GEMINI.md')).toBe(reviewed.after);
});

test('--finding can be repeated, and picks nothing else', () => {
  const { project } = movedFile({ 'AGENTS.md': BEFORE, 'GEMINI.md': BEFORE });
  const files = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
  const [first, , last] = project.json('check', '--only', 'stale-path').findings;
  project.run('fix', '--finding', first.id, '--finding', last.id, '--execute');
  expect(files.map((file) => project.read(file))).toEqual([AFTER, BEFORE, AFTER]);
});

test('--save-plan changes nothing until the plan is applied, and an outdated plan exits 3', () => {
  const { project } = movedFile();
  expect(project.run('fix', '--save-plan', '../plan.json').stdout).toContain(
    'To apply: harness-gc apply ../plan.json\n',
  );
  expect(project.read('CLAUDE.md')).toBe(BEFORE);
  expect([project.run('apply', '../plan.json').status, project.read('CLAUDE.md')]).toEqual([0, AFTER]);
  expect(project.run('apply', '../plan.json').status).toBe(3);
});

test('the diff shows a UTF-16 file with CRLF and no last line end as text', () => {
  const { project } = movedFile();
  fs.writeFileSync(project.path('CLAUDE.md'), `\ufeff${BEFORE.trim().replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(project.run('fix').stdout.split('\n\n')[1]).toMatchInlineSnapshot(`
    "--- a/CLAUDE.md
    +++ b/CLAUDE.md
    @@ -1,3 +1,3 @@
     # Guide
     
    -The entry is \`src/old/a.ts\`.
    \\ No newline at end of file
    +The entry is \`src/new/a.ts\`.
    \\ No newline at end of file"
  `);
});

test('ids may be given as plain words, and a fix may lie in a line that another deletes', () => {
  const line = '- Every request of the shop enters through `src/old/a.ts`, which checks the session first.\n';
  const { project } = movedFile({ 'CLAUDE.md': `# Guide\n\n${line}- Prices are in cents.\n${line}` });
  const { findings } = project.json('check');
  expect(findings.map(({ check }) => check).sort()).toEqual(['duplicate-memory', 'stale-path', 'stale-path']);
  const { stdout } = project.run('fix', '--finding', ...findings.map(({ id }) => id), '--execute');
  expect(stdout).toContain('Fixed 3 findings in 1 file');
  expect(project.read('CLAUDE.md')).toBe(`# Guide\n\n${line.replace('old', 'new')}- Prices are in cents.\n`);
});
