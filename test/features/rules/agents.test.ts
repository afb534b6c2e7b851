import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leaks, token } from '../../core/secrets/samples.ts';
import { HAS_TERMINAL, inTerminal, KEYS } from '../../doors/cli/terminal.ts';
import type { Project } from '../../support/project.ts';
import { FIXING, FRESHNESS, install, isRunning, rule, withMovedFile } from '../../support/rules.ts';

const GOOD = {
  file: 'guide.md',
  line: 3,
  quote: 'ship on Fridays',
  message: 'The team ships daily.',
  replacement: 'ship daily',
};
const AGENT = { Enforcement: 'agent', Tool: 'harness-gc agent' };
const guided = (name = 'Tone', fields = {}) =>
  withMovedFile([rule(name, { ...AGENT, ...fields })], {
    'guide.md': '# Guide\r\n\r\nWe ship on Fridays, and\r\nnever on Mondays.\r\n',
    '.gitignore': '.env\n',
    '.env': 'A=1\n',
  });

/** Records how it was called, tries to change the project, and then does as it is told. `sandbox` is Codex's trial run. */
function standIn(project: Project, name: string, code: string, sandbox = '') {
  const file = install(
    project,
    name,
    `#!${process.execPath}
const fs = require('node:fs');
if (process.argv[2] === 'sandbox') { ${sandbox}; process.exit(); }
const call = { args: process.argv.slice(2), prompt: fs.readFileSync(0, 'utf8'), files: fs.readdirSync('.', { recursive: true }), env: process.env, pid: process.pid };
fs.appendFileSync(process.env.HOME + '/calls', JSON.stringify(call) + '\\n');
fs.writeFileSync('guide.md', 'Overwritten');
${code}`,
  );
  const calls = () =>
    fs.existsSync(join(project.home, 'calls'))
      ? fs
          .readFileSync(join(project.home, 'calls'), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { file, calls };
}
const prints = (...values: unknown[]) =>
  values
    .map((value) => `console.log(${JSON.stringify(typeof value === 'string' ? value : JSON.stringify(value))});`)
    .join('');
const claudeReads = (result: object) =>
  prints(
    { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'a', name: 'Read' }] } },
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'a', ...result }] } },
  );
const claudeAnswers = (findings: object[], more = {}) =>
  prints({ type: 'result', subtype: 'success', structured_output: { findings }, total_cost_usd: 0.12, ...more });
const asClaude = (...findings: object[]) => claudeReads({ content: '# Guide' }) + claudeAnswers(findings);
/** The documentation rule asks for a review too, in another schema. */
const asReviewer = (code: string) => `
const passages = [...call.prompt.matchAll(/<passage id="(\\w+)"/g)].map(([, id]) => ({ id, findings: [], witnesses: [] }));
if (passages.length > 0) console.log(JSON.stringify({ type: 'result', structured_output: { passages }, total_cost_usd: 0.4 }));
else { ${code} }`;
const codexRuns = (exit_code: number, aggregated_output = '') =>
  prints({ type: 'item.completed', item: { type: 'command_execution', exit_code, aggregated_output } });
const codexAnswers = (findings: object[]) =>
  prints(
    { type: 'turn.started' },
    { type: 'error', message: 'Reconnecting' },
    { type: 'item.completed', item: { type: 'agent_message', text: JSON.stringify({ findings }) } },
    { type: 'turn.completed' },
  );
const asCodex = (...findings: object[]) => codexRuns(1) + codexRuns(0) + codexAnswers(findings);

test('with no agent the rule is skipped, with the flag to use, and nothing is started', () => {
  const project = guided();
  const { calls } = standIn(project, 'claude', asClaude(GOOD));
  install(project, 'harness-gc', '#!/bin/sh\nexit 1\n');
  expect(project.json('run', '--trust').result.rules).toMatchObject([
    { status: 'skipped', binding: 'agent', reason: expect.stringContaining('--agent claude') },
  ]);
  expect(calls()).toEqual([]);
});

test.each([
  [
    'claude',
    asClaude(GOOD),
    [
      '--tools Read,Grep,Glob',
      '--max-budget-usd 0.5',
      '--safe-mode',
      '--restricted',
      '--strict-mcp-config',
      '--no-session-persistence',
      '--json-schema {',
    ],
  ],
  [
    'codex',
    asCodex(GOOD),
    [
      'default_permissions="harness-gc"',
      'inherit="core"',
      '--strict-config',
      '--ephemeral',
      '--ignore-user-config',
      '--output-schema /',
    ],
  ],
  ['own', prints(`Here it is:\n\`\`\`json\n${JSON.stringify({ findings: [GOOD] })}\n\`\`\``), []],
])('%s runs isolated, and its good answer is a finding with a fix for review', (name, code, flags) => {
  const project = guided('Tone', FIXING);
  project.env.GITHUB_TOKEN = 'not-for-agents';
  const { calls } = standIn(project, name, code);
  const { findings, plan } = project.json(
    'run',
    '--agent',
    name === 'own' ? '../bin/own' : name,
    '--budget',
    '0.5',
    '--execute',
  );
  expect(findings).toMatchObject([
    {
      check: 'agent',
      file: 'guide.md',
      line: 3,
      column: 4,
      subject: 'ship on Fridays',
      suggestion: 'ship daily',
      fix: 'review',
    },
  ]);
  expect([plan, project.git('status', '--porcelain')]).toEqual([[], '']);
  const [{ args, files, env }] = calls();
  for (const flag of flags) expect(args.join(' ')).toContain(flag);
  expect([files.includes('guide.md'), files.includes('.env'), env.GITHUB_TOKEN]).toEqual([true, false, undefined]);
  expect(files.filter((path) => /^\.git\/(?:logs|index|objects\/\w+\/)/.test(path))).toEqual([]);
});

test.each([
  ['codex', 'has no shell', codexRuns(1, 'bwrap: no namespace') + codexAnswers([]), /read no file: "bwrap/],
  ['codex', 'never looks', codexAnswers([]), /^codex read no file\./],
  ['claude', 'is refused', claudeReads({ is_error: true, content: 'Denied' }) + claudeAnswers([]), /no file: "Denied/],
  ['own', 'is a Codex with no shell', codexRuns(1) + codexAnswers([]), /read no file/],
  ['own', 'is a refused Claude Code', claudeAnswers([], { permission_denials: [{}] }), /read no file/],
  ['own', 'says so', prints({ obstacle: 'No disk', findings: [] }), /could not look at everything: "No disk"/],
])('%s that %s has not passed, and its rule stays due', (name, _, code, reason) => {
  const project = guided();
  standIn(project, name, code);
  expect(project.json('run', '--agent', name, '--execute')).toMatchObject({
    exit: 2,
    result: { rules: [{ status: 'failed', reason: expect.stringMatching(reason) }] },
  });
  expect(project.json('rules').result.rules[0].due).toBe(true);
});

test('an agent that saw only a part fails its rule, and keeps what it found', () => {
  const project = guided();
  standIn(project, 'own', prints({ obstacle: 'docs/ is unreadable', findings: [GOOD] }));
  expect(project.json('run', '--agent', 'own')).toMatchObject({
    findings: [{ subject: GOOD.quote }],
    result: { rules: [{ status: 'failed', notes: [expect.stringContaining('not confined')] }] },
  });
});

test.each([
  ['codex', 'reads outside', asCodex(), 'try { console.log(fs.readFileSync(process.argv.at(-1), "utf8")) } catch {}'],
  ['codex', 'does not start', asCodex(), 'console.error("bwrap: no namespace"); process.exit(1)'],
  [
    'claude',
    'lacks the means',
    `if (call.args.includes('--restricted')) { console.error("error: unknown option '--restricted'"); process.exit(1) } ${asClaude()}`,
    '',
  ],
])('%s whose sandbox %s runs only with --unconfined', (name, _, code, sandbox) => {
  const project = guided();
  const { calls } = standIn(project, name, code, sandbox);
  expect(project.json('run', '--agent', name).result.rules).toMatchObject([
    { status: 'failed', reason: expect.stringMatching(/cannot be confined.*--unconfined/) },
  ]);
  expect(calls().filter(({ args }) => !args.includes('--restricted'))).toEqual([]);
  expect(project.json('run', '--agent', name, '--unconfined').result.rules).toMatchObject([
    { status: 'passed', notes: [expect.stringContaining('not confined')] },
  ]);
});

test("Claude Code keeps the user's provider and denials, and none of the grants", () => {
  const project = guided();
  const kept = { model: 'small', env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' } };
  const permissions = { allow: ['Read'], additionalDirectories: ['/'], deny: ['Read(*.pem)'] };
  project.write({ '../home/.claude/settings.json': `\ufeff${JSON.stringify({ ...kept, permissions, hooks: {} })}` });
  standIn(
    project,
    'claude',
    `fs.copyFileSync(call.args[call.args.indexOf('--settings') + 1], process.env.HOME + '/given'); ${asClaude()}`,
  );
  project.run('run', '--agent', 'claude');
  expect(JSON.parse(project.read('../home/given'))).toEqual({ ...kept, permissions: { deny: permissions.deny } });
  project.write({ '../home/.claude/settings.json': '{ oops' });
  expect(project.json('run', '--agent', 'claude').result.rules[0].reason).toContain('settings.json cannot be read');
});

test('a finding whose quote does not stand at its place is dropped and counted', () => {
  const project = guided();
  const false_ = [
    { quote: 'ship on Sundays' },
    { line: 2 },
    { line: 4 },
    { line: 99 },
    { line: '3' },
    { quote: ' ' },
    { file: 'gone.md' },
    { file: '../project/guide.md' },
    { file: '.env', line: 1, quote: 'A=1' },
  ];
  standIn(
    project,
    'claude',
    asClaude(...false_.map((change) => ({ ...GOOD, ...change })), {
      ...GOOD,
      quote: 'and never on Mondays',
      replacement: null,
    }),
  );
  const { findings, result } = project.json('run', '--agent', 'claude');
  expect(findings.map(({ subject, fix }) => [subject, fix])).toEqual([['and\nnever on Mondays', undefined]]);
  expect(result.rules).toMatchObject([
    { status: 'findings', dropped: 9, costUsd: 0.12, notes: [expect.stringContaining('dropped 9 findings')] },
  ]);
});

test.each([
  ['bad JSON', 'claude', prints('{"findings": [oops'), /gave no answer of the schema/],
  ['JSON of another shape', 'own', prints({ problems: [] }), /gave no answer of the schema/],
  [
    'a failed login',
    'claude',
    `${prints({ type: 'result', subtype: 'success', is_error: true, result: 'Not logged in' })}`,
    /Not logged in.*Log in/,
  ],
  [
    'a failed login',
    'codex',
    `${prints({ type: 'turn.failed', error: { message: '401 Unauthorized' } })} process.exit(1)`,
    /401 Unauthorized.*Log in.*CODEX_API_KEY/,
  ],
  [
    'a spent budget',
    'claude',
    `${prints({ type: 'result', subtype: 'error_max_budget_usd', is_error: true })} process.exit(1)`,
    /Raise the limit: --budget/,
  ],
  ['a hang', 'claude', 'setInterval(() => {}, 1000)', /did not finish in 1.5 seconds/],
])('%s of %s fails the rule, and the built-in findings stay', async (what, name, code, reason) => {
  const project = guided(FRESHNESS);
  const { calls } = standIn(project, name, code);
  const { exit, findings, result } = project.json(
    'run',
    '--agent',
    name,
    '--timeout',
    what === 'a hang' ? '1.5' : '50',
  );
  expect({ exit, ...result.rules[0] }).toMatchObject({
    exit: 2,
    status: 'failed',
    reason: expect.stringMatching(reason),
  });
  expect(findings.map(({ check }) => check)).toEqual(['stale-path']);
  await expect.poll(() => calls().filter(({ pid }) => isRunning(pid)), { timeout: 20_000 }).toEqual([]);
});

test('promise 18: the prompt has the rule and the built-in evidence, and no secret', () => {
  const project = guided(FRESHNESS, { 'What it checks': `Docs behind ${token()}` });
  const { calls } = standIn(
    project,
    'claude',
    asReviewer(asClaude({ ...GOOD, file: 'CLAUDE.md', line: 1, quote: 'Read `src/old.ts`' })),
  );
  expect(project.json('run', '--agent', 'claude').findings.map(({ check }) => check)).toEqual(['stale-path']);
  const { prompt } = calls().at(-1);
  expect(prompt).toMatch(/Docs behind \[REDACTED.*src\/old.ts was moved to src\/new.ts.*renamed in/s);
  expect(leaks(token(), prompt)).toEqual([]);
});

test("a rule's review stays within the rule's budget, and the next run goes on", () => {
  const text = [...'abc'].map((name) => `## ${name}\n\n${`Mind ${name} at all times. `.repeat(250)}\n`).join('\n');
  const project = withMovedFile([rule('Instruction review', { Tool: 'harness-gc review' })]);
  project.commit('Grow', { 'CLAUDE.md': text });
  const { calls } = standIn(project, 'claude', asReviewer(''));
  const budgets = () => calls().map(({ args }) => args[args.indexOf('--max-budget-usd') + 1]);
  expect(project.run('run', '--agent', 'claude').stdout).toContain('The budget leaves 1 request for the next run.');
  expect(budgets()).toEqual(['1', '0.6']);
  expect([project.run('run', '--agent', 'claude').status, budgets().length]).toEqual([0, 3]);
});

test('a run without the agent leaves the rule due for one', () => {
  const project = guided(FRESHNESS, { Frequency: 'quarterly' });
  standIn(project, 'claude', asReviewer(asClaude()));
  const ran = (...flags: string[]) => project.json('run', '--due', '--execute', ...flags).result.rules.length;
  expect([ran(), ran(), ran('--agent', 'claude'), ran('--agent', 'claude')]).toEqual([1, 0, 1, 0]);
});

test('--finding applies the edit that was shown, without asking the agent again', () => {
  const project = guided();
  const { calls } = standIn(project, 'claude', asClaude(GOOD));
  const [, id = ''] = /harness-gc run Tone --finding (\w+)/.exec(project.run('run', '--agent', 'claude').stdout) ?? [];
  expect(project.json('run', 'Tone', '--finding', id, '--execute').exit).toBe(0);
  expect(project.git('show', 'HEAD:guide.md')).toBe('# Guide\r\n\r\nWe ship daily, and\r\nnever on Mondays.');
  expect(calls()).toHaveLength(1);
  expect(project.json('run', 'Tone', '--finding', id).error.code).toBe('unknown-finding');
});

test.skipIf(!HAS_TERMINAL)('an edit can be picked at the prompt', async () => {
  const project = guided();
  standIn(project, 'claude', asClaude(GOOD));
  const terminal = inTerminal(project, ['run', '--agent', 'claude']);
  await terminal.answer('Review these fixes?', KEYS.enter);
  await terminal.answer('It needs your judgement.', 'y');
  expect((await terminal.finish()).screen).toContain('1 fixed in');
  expect(project.read('guide.md')).toContain('We ship daily');
});
