import { execFileSync } from 'node:child_process';
import { runCheck } from '../../src/engine/check.ts';
import { findingJson } from '../../src/report/json.ts';
import { assertFixesAreKnown } from './fixless.ts';
import { initRepository } from './git-folder.ts';
import { lineOf, Project } from './project.ts';

/** Content by path. `null` deletes. */
export type Commit = Record<string, string | null>;

/** One stream for `git fast-import`, which makes a whole history in one process. */
function importStream(history: Commit[]) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const change = ([path, content]) =>
    content === null ? `D ${JSON.stringify(path)}\n` : `M 100644 inline ${JSON.stringify(path)}\n${data(content)}`;
  const commit = (files, at) =>
    `commit refs/heads/main\ncommitter Test <test@example.com> ${Date.UTC(2026, 0, 1 + at, 12) / 1000} +0000\n` +
    data(`Change ${at}`) +
    Object.entries(files).map(change).join('');
  return history.map(commit).join('');
}

/** The commit at index N has the subject "Change N", and the last is `main`. */
export function bareRepository(history: Commit[]) {
  const project = new Project();
  initRepository(project, 'bare');
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: project.root,
    env: project.env,
    input: importStream(history),
  });
  return project;
}

/** Runs a check in this process, on the last of these commits. */
export async function findingsAfter(check, history: Commit[]) {
  const project = bareRepository(history);
  const report = await runCheck({ cwd: project.root, env: project.env, at: 'main', all: true, checks: [check] });
  const failed = report.checks.find(({ status }) => status === 'failed');
  if (failed) throw new Error(failed.reason);
  return report.findings;
}

/** What `project.findings()` gives, in a third of the time. For tables of many small cases. */
export async function findingsInProcess({ root, env }: Project, options: { only?: string[] } = {}) {
  const { checks, findings } = await runCheck({ cwd: root, env, ...options });
  const failed = checks.find(({ status }) => status === 'failed');
  if (failed) throw new Error(failed.reason);
  assertFixesAreKnown(findings);
  return findings.map(findingJson).map(lineOf);
}

/**
 * For a table of history, text and grade. The text is the CLAUDE.md of the first commit, and a later commit may write
 * another. Each finding is a line such as `error #setup -> #install (safe)`, so an extra one fails too.
 */
export async function gradesOf(check, [first, ...later]: Commit[], text?: string) {
  const start = text === undefined ? first : { 'CLAUDE.md': `${text}\n`, ...first };
  return (await findingsAfter(check, [start, ...later])).map(({ severity, subject, suggestion, fix }) =>
    [severity, subject, suggestion && `-> ${suggestion}`, fix && `(${fix.safety})`].filter(Boolean).join(' '),
  );
}
