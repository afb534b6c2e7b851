import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { BIN, type Project, WARM } from './project.ts';
import { IS_WINDOWS } from './systems.ts';

const PRELOAD = join(import.meta.dirname, 'faults.cjs');

/** Killing before a sync, or before a write to a file that is still temporary, adds no new case. */
export const CRASH_POINT = '^(?!fsync|(open|writeFile|mkdir|chmod) state)';

/** Acts just before a call. A call reads like `rename project/a.tmp project/a`, with paths from the sandbox. */
export interface Rule {
  action: 'kill' | 'wait' | 'ENOSPC' | 'EACCES' | 'EXDEV' | 'EPERM';
  /** A regular expression. By default every call matches. */
  match?: string;
  /** Which of the matching calls, from 0. */
  nth?: number;
  /** And every one after it. */
  onwards?: boolean;
  /** Lets this many bytes of a write through first. */
  tornAt?: number;
}

interface Faults {
  rules?: Rule[];
  freeBytes?: number;
  /** Folders to watch besides the sandbox. */
  others?: string[];
}

/** Starts the built command line under faults. */
export function start(project: Project, args: string[], faults: Faults = {}) {
  const stem = join(project.home, randomUUID());
  const rules = faults.rules?.map((rule) => ({ ...rule, barrier: stem }));
  const FAULTS = JSON.stringify({ ...faults, rules, under: project.sandbox, trace: `${stem}.trace` });
  const child = spawn(process.execPath, ['--require', PRELOAD, ...WARM, BIN, ...args, '--json'], {
    cwd: project.root,
    env: { ...project.env, FAULTS },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  child.stderr.on('data', (data) => (stderr += data));
  child.stdout.on('data', (data) => (stdout += data));
  const calls = () =>
    fs.existsSync(`${stem}.trace`) ? fs.readFileSync(`${stem}.trace`, 'utf8').trim().split('\n') : [];
  const done = new Promise<[number | null, string | null]>((resolve) => child.on('close', (...end) => resolve(end)));
  return {
    calls,
    done: done.then(([exit, signal]) => ({
      exit,
      // Windows has no signals. A process that kills itself there ends with 1, and without a word.
      signal: IS_WINDOWS && exit === 1 && stdout === '' ? 'SIGKILL' : signal,
      stderr,
      calls: calls(),
      ...JSON.parse(stdout || '{}'),
    })),
    reached: () => until(() => fs.existsSync(`${stem}.reached`)),
    release: () => fs.writeFileSync(`${stem}.open`, ''),
    kill: (signal: NodeJS.Signals = 'SIGKILL') => child.kill(signal),
  };
}

/** Runs a command that is killed at a call, and ages the locks that it leaves so that no test waits for them. */
export async function crash(project: Project, args: string[], at: Omit<Rule, 'action'>, others: Rule[] = []) {
  const { signal, error } = await start(project, args, { rules: [...others, { ...at, action: 'kill' }] }).done;
  if (signal !== 'SIGKILL') throw new Error(`The command never reached ${JSON.stringify(at)}: ${error?.message}`);
  ageLocks(project);
}

export function ageLocks({ root }: Pick<Project, 'root'>) {
  for (const path of fs.readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    if (path.endsWith('.lock')) fs.utimesSync(join(root, path), 1, 1);
  }
}

/** Another program's lock. It is dated ahead, so it is not stale however long a command takes to get there. */
export function holdLock(folder: string) {
  fs.mkdirSync(folder);
  fs.utimesSync(folder, new Date(), new Date(Date.now() + 3_600_000));
}

/** The same faults in this process, for sweeps that would be too slow with a process for each case. */
export async function withFaults<Result>(project: Project, rules: Rule[], work: () => Promise<Result>) {
  const trace = join(project.home, randomUUID());
  const uninstall = createRequire(import.meta.url)(PRELOAD).install({ under: project.sandbox, trace, rules });
  const [outcome] = await Promise.allSettled([work()]);
  uninstall();
  return { outcome, calls: fs.readFileSync(trace, 'utf8').trim().split('\n') };
}

export function until(isTrue: () => boolean) {
  return vi.waitUntil(isTrue, { timeout: 60_000, interval: 5 });
}
