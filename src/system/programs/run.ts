import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { STOP_SIGNALS } from '../../core/event-loop.ts';
import type { ProgramOutput } from '../../core/tools.ts';
import { findProgram, foldersOnPath } from '../machine.ts';
import { batchLine, cmdArguments, shellFolders } from './windows.ts';

const IS_WINDOWS = process.platform === 'win32';
const MOST_SECONDS = 600;
/** A graph of a large project, as JSON. */
const MOST_BYTES = 256 * 1024 * 1024;

/** A process that left its group can hold the pipes open for ever. */
const DRAIN_MS = 1000;

export interface Launch {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  seconds?: number;
  mostBytes?: number;
  /** What a failure calls it, and what to do about a limit. */
  name?: string;
  hint?: string;
}

/** With no shell. When it ends, reaches a limit, or we are stopped, whatever it started ends too. */
export async function runProgram(program: string, args: string[], launch: Launch): Promise<ProgramOutput> {
  if (!IS_WINDOWS || !/\.(?:cmd|bat)$/i.test(program)) return supervise(program, args, launch);
  const { name = program } = launch;
  const line = batchLine(program, args);
  if (line !== undefined) return runInCmd(line, { ...launch, name });
  throw new UserError(`${name} is a batch file, and cannot be given a line break.`, {
    code: 'program-failed',
    hint: 'Install it as an executable.',
  });
}

function runInCmd(line: string, launch: Launch): Promise<ProgramOutput> {
  // By its full path, since Windows would look in the project first.
  const cmd = process.env.ComSpec ?? join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  if (!launch.cwd.startsWith('\\\\')) return supervise(cmd, cmdArguments(line), launch, true);
  throw new UserError(`cmd.exe cannot work in ${launch.cwd}, and would run the command in another folder.`, {
    code: 'program-failed',
    hint: 'Use a clone on a local drive.',
  });
}

/** A signal that comes between a program's start and our listening for it would leave the program behind. */
function supervise(...launch: Parameters<typeof start>): Promise<ProgramOutput> {
  const hold = (): void => undefined;
  for (const signal of STOP_SIGNALS) process.on(signal, hold);
  try {
    return start(...launch);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, hold);
  }
}

function start(
  program: string,
  args: string[],
  {
    cwd,
    env,
    input,
    seconds = MOST_SECONDS,
    mostBytes = MOST_BYTES,
    name = program,
    hint = 'Run it yourself to see why.',
  }: Launch,
  windowsVerbatimArguments = false,
): Promise<ProgramOutput> {
  const child = spawn(program, args, {
    cwd,
    env: { ...env, NO_COLOR: '1' },
    windowsVerbatimArguments,
    detached: !IS_WINDOWS,
    stdio: 'pipe',
    windowsHide: true,
  });
  // If it stops reading, its exit status says why.
  child.stdin.on('error', () => {}).end(input);
  const stop = (): void => killTree(child);
  // A program has a process group of its own, so not even a terminal that closes would reach it.
  const passOn = (signal: NodeJS.Signals): void => {
    stop();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  process.once('exit', stop);
  for (const signal of STOP_SIGNALS) process.prependOnceListener(signal, passOn);

  const hangUp = (): void => {
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  let timer: NodeJS.Timeout | undefined;
  return new Promise<ProgramOutput>((resolve, reject) => {
    const fail = (what: string): void => {
      stop();
      reject(new UserError(`${name} ${what}.`, { code: 'program-failed', hint }));
    };
    timer = setTimeout(() => fail(`did not finish in ${seconds} seconds`), seconds * 1000);
    let bytes = 0;
    const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > mostBytes) fail(`printed more than ${mostBytes} bytes`);
        else chunks.push(chunk);
      });
      return chunks;
    });
    child.on('error', (error) => fail(`could not be started: ${error.message}`));
    child.on('exit', () => {
      stop();
      clearTimeout(timer);
      // Lets waiting output be read first, in case this process was too busy to read it in time.
      timer = setTimeout(() => setImmediate(hangUp), DRAIN_MS);
    });
    child.on('close', (status, signal) => {
      if (status === null) fail(`was ended by ${signal}`);
      else resolve({ status, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() });
    });
  }).finally(() => {
    clearTimeout(timer);
    hangUp();
    process.off('exit', stop);
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  });
}

/** Ends a process and all that it started. Outside Windows it must have been started `detached`. */
export function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (!IS_WINDOWS) process.kill(-pid, 'SIGKILL');
    else if (exitCode === null)
      spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: dirname(process.execPath) });
  } catch {
    // It has ended already.
  }
}

/** People write their commands for Bash, so that comes first. */
export async function runInShell(line: string, launch: Launch): Promise<ProgramOutput> {
  const { env } = launch;
  const folders = IS_WINDOWS ? shellFolders(env) : foldersOnPath(env);
  const shell = ['bash', 'sh'].map((name) => findProgram(name, folders, env)).find(Boolean);
  if (shell === undefined && IS_WINDOWS) return runInCmd(line, launch);
  return runProgram(shell ?? '/bin/sh', ['-c', line], launch);
}
