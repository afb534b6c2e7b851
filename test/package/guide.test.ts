// Types the commands of the README and of the guide into one shell, in order, and compares what they print with what is shown.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, Project } from '../support/project.ts';
import { reader } from '../support/review.ts';
import { IS_WINDOWS } from '../support/systems.ts';

const read = (file: string) => fs.readFileSync(join(CHECKOUT, file), 'utf8');

/** What the stand-in for the model says of the example project. */
const ANSWER = [
  {
    quote: 'Refunds are not implemented yet.',
    message: 'Refunds have been added.',
    replacement: 'Refunds go through `refund()`.',
    facts: [{ has: 'export function refund', in: 'src/payments.js' }],
  },
  { quote: 'retried 3 times', fact: { has: 'MAX_RETRIES = 3', in: 'src/payments.js' } },
];

interface Step {
  command: string;
  /** Absent where the page shows no output. */
  shown?: string;
}

/** Each line of an `sh` block, each `$` line of a `console` block, and each whole command in the text. */
function stepsOf(page: string): Step[] {
  const places = read(page).matchAll(/^```(\w*)\n(.*?)^```|`((?:harness-gc|npm) [^`]+)`/gms);
  return [...places].flatMap(([, kind, body, span]): Step[] => {
    if (span) return [{ command: span }];
    if (kind === 'sh') return body.match(/.+/g).map((line) => ({ command: line.replace(/\s+#.*/, '') }));
    if (kind !== 'console') return [];
    return [...body.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown }));
  });
}

/** Puts a `claude` on PATH that answers from a script. */
function withClaude(project: Project) {
  const answer = 'prompt.includes("witnesses") ? usual : { edits: [] }';
  const { agent } = reader(project, ANSWER, `return { type: 'result', structured_output: ${answer} };`);
  fs.writeFileSync(join(project.sandbox, 'bin/claude'), `#!/bin/sh\nexec ${agent}\n`, { mode: 0o755 });
  return project;
}

function typeIn(commands: string[]) {
  const { env } = withClaude(new Project().withCommand());
  // The mark after each command hands its status on, for an `echo $?`.
  const script = commands.map((command) => `${command}\nstatus=$?; printf '\\0%s\\0' $status; (exit $status)\n`);
  const { stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${script.join('')}`], { cwd: CHECKOUT, env, encoding: 'utf8' });
  const parts = stdout.split('\0');
  return commands.map((_, at) => ({ printed: parts[2 * at], status: Number(parts[2 * at + 1]) }));
}

const masked = (text: string) => text.replace(/\brun [0-9a-f]{8}\b/g, 'run ID').replace(/\d+ days ago/g, 'N days ago');

/** Whether the text is what is shown, where a line of `...` stands for one or more others. */
function fits(printed: string, shown: string) {
  const pieces = shown.split(/^\.\.\.\n/m).map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`^${pieces.join('(?:.*\\n)+')}$`).test(printed);
}

function expectToGoAsShown(steps: Step[]) {
  for (const [at, { printed, status }] of typeIn(steps.map(({ command }) => command)).entries()) {
    const { command, shown } = steps[at];
    const hasErrors = /^\d+ errors?\b/m.test(printed) && !command.includes('fix');
    // A page of HTML goes to its file, so its errors are not printed.
    const statuses = command.includes('--output') ? [0, 1] : [hasErrors ? 1 : 0];
    expect(statuses, `${command}\n${printed}`).toContain(status);
    if (shown !== undefined && !fits(masked(printed), masked(shown))) expect(printed, command).toBe(shown);
  }
}

const isAboutTheClone = ({ command }: Step) => command.startsWith('npm ');

test.skipIf(IS_WINDOWS)('the guide goes as it is shown', () => {
  expectToGoAsShown(stepsOf('docs/guide.md'));
});

test.skipIf(IS_WINDOWS)("the README goes as it is shown, in the guide's project", () => {
  const makeAndEnter = stepsOf('docs/guide.md').slice(0, 2);
  expectToGoAsShown([...makeAndEnter, ...stepsOf('README.md').filter((step) => !isAboutTheClone(step))]);
});

test("the README's commands for the clone itself are those that CI and install.test.ts run", () => {
  const commands = stepsOf('README.md')
    .filter(isAboutTheClone)
    .map(({ command }) => command);
  expect(commands).toEqual(['npm ci && node bin/harness-gc.cjs -C .', 'npm ci && npm test', 'npm install --global .']);
  expect(read('.ci/run')).toMatch(/^npm ci\b.*^npm test\b/ms);

  const { env } = new Project();
  const { status, stderr } = spawnSync(commands[0].replace('npm ci && ', ''), { cwd: CHECKOUT, env, shell: true });
  expect({ status, stderr: String(stderr) }).toEqual({ status: 0, stderr: '' });
});
