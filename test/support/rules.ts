import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { BIN, type Files, type Project, repository, source, WARM } from './project.ts';
import { skipOnWindows } from './systems.ts';

export function rule(name: string, fields: Record<string, string> = {}) {
  const all = { 'What it checks': 'Something', Frequency: 'weekly', Enforcement: 'deterministic', ...fields };
  return [`### ${name}`, '', ...Object.entries(all).map(([key, value]) => `- **${key}**: ${value}`)].join('\n');
}

export function harness(...rules: string[]) {
  return `# Harness\n\n## Garbage Collection\n\n${rules.join('\n\n')}\n`;
}

export const FIXING = { 'Auto-fix': 'true' };
export const FRESHNESS = 'Documentation freshness';

/** `CLAUDE.md` names a file that has moved, which has a safe fix. */
export function withMovedFile(rules: string[], files: Files = {}) {
  const project = repository({
    'HARNESS.md': harness(...rules),
    'CLAUDE.md': 'Read `src/old.ts` first.\n',
    'src/old.ts': source('a'),
    ...files,
  });
  project.move('src/old.ts', 'src/new.ts');
  return project;
}

export function statuses({ result }) {
  return Object.fromEntries(result.rules.map(({ name, status }) => [name, status]));
}

/** Puts a program on the project's PATH, outside the project. */
export function install(project: Project, name: string, script: string) {
  skipOnWindows('programs that start with #!');
  const folder = join(project.sandbox, 'bin');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, name), script, { mode: 0o755 });
  project.env.PATH = folder + delimiter + project.env.PATH;
  return join(folder, name);
}

/** Leaves this process free to answer. */
export function start({ root, env }: Project, args: string[], bin = BIN) {
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [...WARM, bin, ...args], { cwd: root, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export async function runAsync(project: Project, ...args: string[]) {
  const { status, stdout } = await start(project, ['run', '--json', ...args]);
  return { exit: status, ...JSON.parse(stdout) };
}

/** A zombie has ended too, and in a container nobody may reap it. */
export function isRunning(pid: string) {
  try {
    process.kill(Number(pid), 0);
    return !fs.existsSync('/proc/self') || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
