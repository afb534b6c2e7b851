import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { errnoOf, UserError } from '../../core/errors.ts';
import { unrecorded } from '../../core/recording.ts';
import { noteDialogue, noteRun } from './answers.ts';
import { type Dialogue, dialogueWith } from './dialogue.ts';
import { FIXED_SETTINGS, ownEnvironment, type Setting, withSettings } from './settings.ts';

/** Commands that write neither an index nor a ref, and so fire no hook. `GIT_OPTIONAL_LOCKS` sees to that for `status`. */
const HOOKLESS =
  /^(?:cat-file|check-attr|check-ignore|config|diff-index|diff-tree|for-each-ref|log|ls-files|ls-remote|ls-tree|merge-base|rev-parse|status|symbolic-ref|var)$/;

/** For every command that compares trees: no configured program, and output that no setting reshapes. */
export const PLAIN_DIFF = ['-z', '--no-textconv', '--no-ext-diff', '--no-color', '--ignore-submodules=none'];

const MOST_REMOTE_LINES = 8;

export interface GitResult {
  /** Undefined when git could not be started. */
  status: number | undefined;
  stdout: Buffer;
  /** Git's reason for a failure, in one line. */
  complaint: string;
}

export interface RunOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  settings?: Setting[];
  /** What to do if it fails. */
  hint?: string;
}

/** The one way in which we start git. */
export class Git {
  readonly folder: string;
  /** It has broken off while it gave objects, so one that seemed to be missing may be there. */
  hasBrokenOff = false;
  private readonly env: NodeJS.ProcessEnv;
  private isRecorded = true;

  constructor(folder: string, env: NodeJS.ProcessEnv = process.env) {
    this.folder = folder;
    // What the environment does to git shows in git's answers.
    this.env = unrecorded(() => ownEnvironment(env));
  }

  /** For questions that no kept result depends on. */
  unrecorded(): this {
    this.isRecorded = false;
    return this;
  }

  async output(args: string[], options?: RunOptions): Promise<Buffer> {
    const { status, stdout, complaint } = await this.run(args, options);
    if (status === 0) return stdout;
    throw new UserError(`git ${args[0]} failed in ${this.folder}: ${complaint}`, {
      code: 'git-failed',
      hint: options?.hint ?? 'Run `git fsck` to see whether the repository is damaged.',
    });
  }

  /** A short answer, such as an id or a setting. Undefined if git fails, which is how it says that there is none. */
  async answer(...args: string[]): Promise<string | undefined> {
    const { status, stdout } = await this.run(args);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  /** Of `HEAD`, `MERGE_HEAD` or any other revision. Undefined if there is none. */
  idOf(revision: string): Promise<string | undefined> {
    return this.answer('rev-parse', '--verify', '--quiet', revision);
  }

  async run(args: string[], { input, env, settings = [] }: RunOptions = {}): Promise<GitResult> {
    const hooksOff = HOOKLESS.test(args.find((arg) => !arg.startsWith('--')) ?? '') ? [] : await this.hooksOff(env);
    const ownEnv = withSettings({ ...this.env, ...env }, [...settings, ...hooksOff]);
    const spool = unrecorded(openSpool);
    const child = this.start(args, [input === undefined ? 'ignore' : 'pipe', spool ?? 'pipe', 'pipe'], ownEnv);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let startFailure: string | undefined;
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    // If git stops reading, its exit status says why.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', (error) => {
      startFailure = errnoOf(error) === 'ENOENT' ? 'git is not installed' : error.message;
    });
    const status = await new Promise<number | null>((resolve) => child.on('close', resolve));
    const result = {
      status: startFailure ? undefined : (status ?? 1),
      stdout: spool === undefined ? Buffer.concat(stdout) : drainSpool(spool),
      complaint: startFailure ?? complaintIn(Buffer.concat(stderr).toString()),
    };
    if (input !== undefined && result.status !== 0) this.hasBrokenOff = true;
    if (this.isRecorded) noteRun(this.folder, args, { input, env, settings }, result);
    return result;
  }

  dialogue(args: string[]): Dialogue {
    const ask = dialogueWith(() => this.start(args, ['pipe', 'pipe', 'ignore'], { ...this.env, GIT_FLUSH: '1' }));
    return async (input, isWhole) => {
      let isAnswered = false;
      const output = await ask(input, (soFar) => (isAnswered = isWhole(soFar)));
      if (!isAnswered) this.hasBrokenOff = true;
      if (this.isRecorded) noteDialogue(args, input, isAnswered);
      return output;
    };
  }

  /**
   * From git 2.54, settings can define hooks too, and `core.hooksPath` does not stop those. A hook whose list of events
   * is empty does not run.
   */
  private async hooksOff(env: NodeJS.ProcessEnv | undefined): Promise<Setting[]> {
    const { stdout } = await this.run(['config', '-z', '--name-only', '--get-regexp', '^hook\\..*\\.event$'], { env });
    return records(stdout).map((key) => [key, '']);
  }

  private start(args: string[], stdio: StdioOptions, env: NodeJS.ProcessEnv): ChildProcess {
    return spawn('git', ['-C', this.folder, '--literal-pathspecs', ...FIXED_SETTINGS, ...args], {
      // Windows looks for a program in the current folder first, so that must not be the repository.
      cwd: dirname(process.execPath),
      env,
      stdio,
      windowsHide: true,
    });
  }
}

/** A nameless file for git's output. A pipe would fill up and stall git while we are busy parsing. */
function openSpool(): number | undefined {
  const path = join(tmpdir(), `harness-gc-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    const spool = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return spool;
  } catch {
    return undefined;
  }
}

function drainSpool(spool: number): Buffer {
  const bytes = Buffer.allocUnsafe(fstatSync(spool).size);
  let filled = 0;
  for (let read = 1; read > 0 && filled < bytes.length; filled += read) {
    read = readSync(spool, bytes, filled, Math.min(bytes.length - filled, 1 << 30), filled);
  }
  closeSync(spool);
  return bytes.subarray(0, filled);
}

function complaintIn(stderr: string): string {
  // Git's own error says only that a push failed. The server's reason stands in the lines before.
  const refusal = /^ ! \[remote rejected\].*\((.*)\)$/m.exec(stderr)?.[1];
  if (refusal !== undefined) {
    const said = [...stderr.matchAll(/^remote: +(.*\S)/gm)].slice(0, MOST_REMOTE_LINES).map(([, line]) => line);
    return [...said, `(${refusal})`].join(' ');
  }
  return /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? (stderr.trim().split('\n')[0] || 'no reason given');
}

/** The records of `-z` output. */
export function records(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}
